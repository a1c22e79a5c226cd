import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Subject } from '../common/fact.ts';
import { isObject, own, tryParse, type Json, type JsonObject, type JsonPath } from '../common/json.ts';
import { excessOfNesting, excessOfText, excessOfWorkflow, MOST_BYTES, TOO_LARGE } from './limits.ts';
import { isSettingsFile, looksLikeWorkflow, parseAll, type Flaw } from './parse.ts';
import { skipSpace } from './scan.ts';
import { toWorkflow, type Workflow } from './workflow.ts';

/** What a file holds. It can hold workflows and a fault at once, such as text after the JSON. */
export interface Export {
  readonly text: string;
  /** The file's own text, where that is one JSON string and `text` is its value. */
  readonly encodedIn?: string;
  readonly documents: readonly ExportDocument[];
  readonly fault?: Fault;
}

/** One top-level JSON value. */
export interface ExportDocument extends Subject {
  readonly json: Json;
  /** Where it starts in the text. */
  readonly start: number;
  readonly workflows: readonly { readonly workflow: Workflow; readonly path: JsonPath }[];
}

export interface Fault extends Flaw {
  /** `other` is sound JSON of another kind, which a folder may well hold. */
  readonly kind: 'unreadable' | 'other';
  /** It is `other`, but holds decrypted credentials or what looks like a workflow, so it may not be skipped. */
  readonly mustBeReported?: true;
}

/** Honours a byte-order mark, so UTF-16 from PowerShell reads like UTF-8. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Reads a download, copied nodes, a list, an API page, a template, an execution or n8n's items. It does not throw. */
export function readExport(source: Uint8Array | string): Export {
  if (source.length > MOST_BYTES) return refused(TOO_LARGE);
  const text = typeof source === 'string' ? source.replace(/^\uFEFF/, '') : decode(source);
  const inner = text[skipSpace(text, 0)] === '"' ? tryParse(text) : undefined;
  // JSON.stringify was applied twice.
  return typeof inner === 'string' && /^\s*[{[]/.test(inner)
    ? { ...readText(inner), encodedIn: text }
    : readText(text);
}

/** A file of n8n's, as text, as bytes or as parsed JSON. */
export type ExportSource = string | Uint8Array | object;

export function readSource(source: ExportSource): Export {
  const isWritten = typeof source === 'string' || ArrayBuffer.isView(source);
  return readExport(isWritten ? (source as string | Uint8Array) : (JSON.stringify(source, null, 2) ?? ''));
}

function readText(text: string): Export {
  const tooMuch = excessOfText(text);
  if (tooMuch) return refused(tooMuch);

  const { values, flaw } = parseAll(text);
  if (values.length === 0 && isSettingsFile(text))
    return { text, documents: [], fault: lackOfWorkflows(text) };
  const documents: ExportDocument[] = [];
  const held = new Set<Credentials>();
  let fault: Fault | undefined = flaw && { kind: 'unreadable', ...flaw };
  for (const { json, start } of values) {
    const { found, damaged, encoded, credentials } = findWorkflows(json);
    if (credentials) held.add(credentials);
    const workflows = found.map(([json, path]) => ({ workflow: toWorkflow(json), path }));
    const excess =
      excessOfNesting(json) ?? workflows.map(({ workflow }) => excessOfWorkflow(workflow)).find(Boolean);
    if (excess) return refused(excess);
    documents.push({ json, start, workflows, facts: [] });
    if (encoded && found.length > 0) fault ??= { kind: 'unreadable', cause: WRAPPED };
    if (damaged) fault ??= { kind: 'unreadable', cause: damaged };
  }
  if (!documents.some(({ workflows }) => workflows.length > 0)) fault ??= lackOfWorkflows(text, held);
  return { text, documents, fault };
}

/** No part of a file that is over a limit is kept, so no later step meets it. */
function refused(cause: string): Export {
  return { text: '', documents: [], fault: { kind: 'unreadable', cause } };
}

function lackOfWorkflows(text: string, held?: ReadonlySet<Credentials>): Fault {
  if (held?.has('decrypted')) return { kind: 'other', cause: DECRYPTED, mustBeReported: true };
  if (looksLikeWorkflow(text)) return { kind: 'other', cause: WRAPPED, mustBeReported: true };
  return { kind: 'other', cause: held?.has('encrypted') ? CREDENTIALS : NO_WORKFLOW };
}

export function workflowsIn({ documents }: Export): Workflow[] {
  const all: Workflow[] = [];
  for (const { workflows } of documents) for (const { workflow } of workflows) all.push(workflow);
  return all;
}

const NO_WORKFLOW = 'it is JSON, but not an n8n workflow: it has no list of nodes';
const CREDENTIALS =
  'it is an export of credentials, not of a workflow: keep it private, and out of version control';

const DECRYPTED =
  'it is an export of decrypted credentials, and anyone who has it can use them: remove it, and revoke them if it was shared';
const WRAPPED =
  'it seems to hold a workflow, inside text or other JSON, and that was not checked: save the workflow as a file of its own';

const WRAPPERS = ['data', 'json', 'workflow', 'workflows', 'workflowData'];
const DEEPEST_WRAPPER = 6;

interface Search {
  readonly found: [JsonObject, JsonPath][];
  damaged?: string;
  /** Some workflow is there only as text. */
  encoded?: true;
  credentials?: Credentials;
}

function findWorkflows(json: Json | undefined, path: JsonPath = [], search: Search = { found: [] }): Search {
  // An execution's `data` is a string, and can hold the nodes of a workflow that the run fetched.
  if (typeof json === 'string' && path.length > 0 && path.at(-1) !== 'data' && looksLikeWorkflow(json))
    search.encoded = true;
  if (typeof json !== 'object' || json === null || path.length > DEEPEST_WRAPPER) return search;
  if (Array.isArray(json)) {
    json.forEach((entry, index) => findWorkflows(entry, [...path, index], search));
    return search;
  }
  if (search.credentials !== 'decrypted') search.credentials = credentialsIn(json) ?? search.credentials;
  const before = search.found.length;
  for (const key of WRAPPERS) if (own(json, key)) findWorkflows(json[key], [...path, key], search);
  // The template library lists node types beside the workflow, under the same `nodes` key.
  if ((search.found.length > before && !json.connections) || !hasOutline(json))
    return findUnderOtherKeys(json, path, search);
  const damage = damageOf(json);
  if (damage) search.damaged ??= damage;
  else search.found.splice(before, 0, [json, path]);
  return search;
}

/** A script of the user's own can put workflows under any key. There only n8n's nodes show that a graph is one. */
function findUnderOtherKeys(json: JsonObject, path: JsonPath, search: Search): Search {
  // The rest of an execution is what the run handled.
  if (json.workflowData) return search;
  for (const [key, value] of Object.entries(json)) {
    if (typeof value !== 'object' || WRAPPERS.includes(key)) continue;
    const { found, credentials } = findWorkflows(value, [...path, key]);
    if (credentials === 'decrypted') search.credentials = credentials;
    for (const one of found) if (looksLikeWorkflow(JSON.stringify(one[0].nodes))) search.found.push(one);
  }
  return search;
}

function hasOutline({ nodes, connections }: JsonObject): boolean {
  if (nodes === undefined) return false;
  if (connections !== undefined) return true;
  return (
    Array.isArray(nodes) &&
    nodes.some((node) => isObject(node) && ('typeVersion' in node || 'parameters' in node))
  );
}

function damageOf({ nodes, connections }: JsonObject): string | undefined {
  if (!Array.isArray(nodes)) return 'its "nodes" is not a list';
  const typeless = nodes.findIndex((node) => !isObject(node) || typeof node.type !== 'string');
  if (typeless >= 0) return `entry ${typeless + 1} of its "nodes" is not a node: it has no "type"`;
  const isEmpty = connections == null || (Array.isArray(connections) && connections.length === 0);
  return isEmpty || isObject(connections) ? undefined : 'its "connections" is not an object';
}

type Credentials = 'encrypted' | 'decrypted';

/** An entry of `n8n export:credentials`. Other JSON has a name, a type and data too, so it takes one sign more. */
function credentialsIn(json: JsonObject): Credentials | undefined {
  const { name, type, data } = json;
  if (typeof name !== 'string' || typeof type !== 'string') return undefined;
  const fields = typeof data === 'string' ? tryParse(data) : data;
  if (!isObject(fields)) return typeof data === 'string' ? 'encrypted' : undefined;
  const isCredential =
    'isManaged' in json ||
    'nodesAccess' in json ||
    /[a-z\d](?:Api|Auth)$/.test(type) ||
    Object.keys(fields).some((key) =>
      /(?:password|secret|token|tokenData|[a-z]key|connectionString)$/i.test(key),
    );
  return isCredential ? 'decrypted' : undefined;
}
