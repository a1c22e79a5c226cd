import type { Json } from '../../common/json.ts';
import { locate } from '../../export/locate.ts';
import type { Export, ExportDocument } from '../../export/read.ts';
import { isToken } from './judge.ts';
import { opaqueStretches } from './opaque.ts';
import { secretsAround, secretsIn, secretsInJson } from './secrets.ts';

/** Replaces the characters of secrets with `*`, and keeps every position. */
export type Mask = (text: string) => string;

/** Any this many characters of a secret are masked, so that a quotation which cuts one short shows none of it. */
const PIECE = 8;

const unmasked: Mask = (text) => text;

export function maskOf(secrets: Iterable<string>): Mask {
  const pieces = new Set<string>();
  for (const secret of secrets) {
    for (let at = 0; at === 0 || at + PIECE <= secret.length; at++) pieces.add(secret.slice(at, at + PIECE));
  }
  if (pieces.size === 0) return unmasked;
  const lengths = new Set([...pieces].map(({ length }) => length));
  return (text) => {
    let characters: string[] | undefined;
    for (const length of lengths) {
      for (let at = 0; at + length <= text.length; at++) {
        if (pieces.has(text.slice(at, at + length)))
          (characters ??= text.split('')).fill('*', at, at + length);
      }
    }
    return characters?.join('') ?? text;
  };
}

/** Masks the secrets that some texts or JSON values hold. */
export function maskOfSecretsIn(...values: unknown[]): Mask {
  return maskOf(secretsInJson(values as Json).map(({ value }) => value));
}

/** Masks every secret of a file, both as a value and as the file spells it. Pass all output through it. */
export function maskFor({ text, documents }: Export): Mask {
  return maskOf(documents.filter(holdsSecret).flatMap((document) => spellingsIn(text, document)));
}

function holdsSecret(document: ExportDocument): boolean {
  return (
    secretsAround(document).length > 0 ||
    document.workflows.some(({ workflow }) => secretsIn(workflow).length > 0)
  );
}

function spellingsIn(text: string, document: ExportDocument): string[] {
  const secrets = [
    ...document.workflows.flatMap(({ workflow, path }) =>
      secretsIn(workflow).map((secret) => ({ ...secret, path: [...path, ...secret.path] })),
    ),
    ...secretsAround(document),
  ];
  const written = locate(
    text,
    document.start,
    secrets.filter(({ span }) => span),
  );
  return [...secrets.map(({ value }) => value), ...written.map(({ start, end }) => text.slice(start, end))];
}

/** A key that nothing gave away must not be shown either. The price is a masked document id now and then. */
export const maskOpaque: Mask = (text) =>
  opaqueStretches(text).length === 0
    ? text
    : text.replace(/[\w-]{20,}/g, (word) => (isToken(word) ? '*'.repeat(word.length) : word));
