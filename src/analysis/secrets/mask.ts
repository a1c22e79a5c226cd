import { unicodeEscape, type Json } from '../../common/json.ts';
import { locate } from '../../export/locate.ts';
import type { Export, ExportDocument } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import { OPAQUE_WORD, WORD_START } from './formats.ts';
import { isToken } from './judge.ts';
import { secretsAround, secretsIn, secretsInJson } from './secrets.ts';

/** Replaces the characters of secrets with `*`, and keeps every position. */
export type Mask = (text: string) => string;

/** Any this many characters of a secret are masked, so that a quotation which cuts one short shows none of it. */
const PIECE = 8;

/** A weak password is masked only as a whole word, since its pieces are also those of ordinary words. */
const WEAK = /^(?:.{1,7}|[A-Za-z][a-z]{1,14}\d{0,4}!?)$/;

/** What comes before the name of a node type. The password `postgres` must not hide the node's type. */
const NOT_A_TYPE = String.raw`(?<!n8n-nodes-[\w-]{1,40}\.)`;

const unmasked: Mask = (text) => text;
const stars = ({ length }: string): string => '*'.repeat(length);

export function maskOf(secrets: Iterable<string>): Mask {
  const pieces = new Set<string>();
  const words = new Set<string>();
  for (const secret of secrets) {
    if (WEAK.test(secret)) words.add(secret.replace(/\W/g, unicodeEscape));
    else for (let at = 0; at + PIECE <= secret.length; at++) pieces.add(secret.slice(at, at + PIECE));
  }
  if (pieces.size + words.size === 0) return unmasked;
  const weak = new RegExp(
    `(?:${WORD_START}|(?<= -p))${NOT_A_TYPE}(?:${[...words].join('|')})(?![A-Za-z\\d])`,
    'g',
  );
  return (text) => {
    const shown = words.size > 0 ? text.replace(weak, stars) : text;
    let characters: string[] | undefined;
    for (let at = 0; at + PIECE <= text.length; at++) {
      if (pieces.has(text.slice(at, at + PIECE))) (characters ??= shown.split('')).fill('*', at, at + PIECE);
    }
    return characters?.join('') ?? shown;
  };
}

/** Masks the secrets that some texts or JSON values hold. */
export function maskOfSecretsIn(...values: unknown[]): Mask {
  return maskOf(secretsInJson(values as Json).map(({ value }) => value));
}

/** Masks every secret of a file, both as a value and as the file spells it. Pass all output through it. */
export function maskFor(read: Export): Mask {
  return maskWithOthers(read, []);
}

/** Also masks the secrets of some workflows in other files, which the output may quote. */
export function maskWithOthers({ text, documents }: Export, others: readonly Workflow[]): Mask {
  return maskOf([
    ...documents.filter(holdsSecret).flatMap((document) => spellingsIn(text, document)),
    ...others.flatMap(secretsIn).map(({ value }) => value),
  ]);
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
  OPAQUE_WORD.test(text)
    ? text.replace(/[\w-]{20,}/g, (word) => (OPAQUE_WORD.test(word) && isToken(word) ? stars(word) : word))
    : text;
