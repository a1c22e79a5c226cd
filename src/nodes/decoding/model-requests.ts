// How a request shows that it asks a model: by the protocol that it speaks, whoever serves it.
import { forEachString } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { builtInTypes, descriptionsOf } from '../catalog/catalog.ts';

/** The paths of the APIs that generate text. Other providers and local servers copy them. */
const TEXT_PATH =
  /\/(?:chat\/|v1\/|fim\/|agents\/|deployments\/[^/\s]+\/)completions\b|\/v1\/(?:responses|chat-messages|completion-messages)(?!\/)|\/openai\/responses(?!\/)|:(?:stream)?generateContent\b|\/(?:v1\/threads\/[^\n]{0,200}runs|model\/[^/\s]+\/(?:invoke|converse))(?!\/)/i;

/** These paths are as usual for messages between people, so they need a second sign. */
const CHAT_PATH = /\/(?:v\d\/(?:messages|chat|generate)|api\/(?:chat|generate))(?![/\w])/;

const MEDIA_PATH =
  /\/(?:v1\/ocr|images\/(?:generations|edits)|audio\/(?:speech|transcriptions|translations))\b|:(?:stream)?(?:raw)?predict\b/i;

/** Longer than any path above. What follows in an address is its query. */
const LONGEST_ADDRESS = 1000;

/** Where an expression joins two parts of an address. */
const JOINT = /['"`] ?\+ ?['"`]/g;

export interface RequestSigns {
  readonly address: string;
  /** The keys of its body, at any depth. */
  readonly keys: ReadonlySet<string>;
  /** The type of credential that it uses. */
  readonly credential?: unknown;
}

/** What a request asks a model for. Undefined if nothing shows that it does. */
export function askedOfModel({ address, keys, credential }: RequestSigns): 'text' | 'media' | undefined {
  const path = address.slice(0, LONGEST_ADDRESS).replace(JOINT, '');
  if (TEXT_PATH.test(path)) return 'text';
  if (MEDIA_PATH.test(path)) return 'media';
  if (keys.has('model') && keys.has('messages')) return 'text';
  const isComputed = /^=\{\{[^/]*\}\}$/.test(path);
  if (CHAT_PATH.test(path) || isComputed) {
    if (keys.has('model') || isOfProvider(credential, path)) return 'text';
  }
  return keys.has('prompt') ? 'media' : undefined;
}

let providers: { credentials: Set<unknown>; names: string[] } | undefined;

/** Whether the credential or the host is that of one of the chat models in n8n's catalog. */
function isOfProvider(credential: unknown, address: string): boolean {
  if (!providers) {
    const models = builtInTypes().filter((type) => type.includes('.lmChat'));
    const credentials = models
      .flatMap(descriptionsOf)
      .flatMap((one) => one.credentials?.map(({ name }) => name) ?? []);
    const names = models.map((type) => type.replace(/.*\.lmChat/, '').toLowerCase());
    providers = { credentials: new Set(credentials), names };
  }
  const host = /\/\/([^/]*)/.exec(address)?.[1]?.toLowerCase().split(/[.:]/) ?? [];
  return (
    providers.credentials.has(credential) ||
    providers.names.some((name) => host.includes(name)) ||
    host.includes('11434')
  );
}

/** The keys in JSON, or in JavaScript that makes it. */
export function keysIn(text: string): string[] {
  return [...text.matchAll(/\b(model|messages|prompt)\\?["']?\s*[:,]/g)].map(([, key]) => key!);
}

/** The providers' names for a reply that must fit a schema. */
export function mentionsSchema({ parameters }: WorkflowNode): boolean {
  let found = false;
  forEachString(parameters, (value) => (found ||= /json_schema|response_?schema/i.test(value)));
  return found;
}
