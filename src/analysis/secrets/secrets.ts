import { fact } from '../../common/fact.ts';
import { forEachString, type Json, type JsonObject, type JsonPath } from '../../common/json.ts';
import type { Location } from '../../export/location.ts';
import { readExport, type ExportDocument } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import { secretsInText, SHORTEST_SECRET, type Hit } from './detect.ts';
import { unpackRunData } from './packed.ts';

export interface Secret extends Location {
  readonly value: string;
  /** Such as "an OpenAI key". */
  readonly kind: string;
}

/** Every secret in the workflow's JSON: parameters, code, notes, pinned and static data, and all the rest. */
export const secretsIn: (workflow: Workflow) => readonly Secret[] = fact(({ json }) => [
  ...secretsInJson(json),
  ...secretsInKeys(json.pinData, ['pinData']),
  ...secretsInKeys(json.staticData, ['staticData']),
]);

/** The secrets outside of a document's workflows, such as in a template's description or a run's data. */
export const secretsAround: (document: ExportDocument) => readonly Secret[] = fact((document) =>
  document.workflows[0]?.workflow.json === document.json && document.workflows.length === 1
    ? []
    : secretsOutside(document),
);

function secretsOutside({ json, workflows }: ExportDocument): Secret[] {
  const inside = new Set<Json>(workflows.map(({ workflow }) => workflow.json));
  const outside = JSON.stringify(json, (_, value: Json) => (inside.has(value) ? null : value));
  return secretsInJson(JSON.parse(outside) as Json);
}

export function secretsInJson(json: Json): Secret[] {
  const secrets: Secret[] = [];
  forEachString(json, (text, path, holder) => {
    if (text.length < SHORTEST_SECRET) return;
    const key = path[path.length - 1]!;
    const inner = (key === 'data' || key === 'workflowJson') && jsonInside(text, key, holder);
    const hits = inner ? hitsInPacked(text, inner) : secretsInText(text, labelOf(key, path, holder));
    if (hits.length === 0) return;
    for (const { kind, start, end } of hits) {
      secrets.push({ kind, value: text.slice(start, end), path: [...path], span: { start, end } });
    }
  });
  return secrets;
}

/** The strings that n8n itself fills with JSON: an execution's run data, and an inline sub-workflow. */
function jsonInside(text: string, key: 'data' | 'workflowJson', holder: object): Json | undefined {
  if (key === 'data') return 'workflowData' in holder ? unpackRunData(text) : undefined;
  const read = readExport(text);
  return read.fault ? undefined : read.documents.map(({ json }) => json);
}

function hitsInPacked(text: string, inner: Json): Hit[] {
  const kinds = new Map(
    secretsInJson(inner).map(({ value, kind }) => [JSON.stringify(value).slice(1, -1), kind]),
  );
  return [...kinds].map(([spelling, kind]) => {
    const start = Math.max(0, text.indexOf(spelling));
    return { kind, start, end: start + spelling.length };
  });
}

/** In pinned and static data the keys are the user's too. */
function secretsInKeys(json: Json | undefined, path: JsonPath): Secret[] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([name, value]) => {
    const inner = [...path, Array.isArray(json) ? Number(name) : name];
    const own = secretsInText(name).map(({ kind, start, end }) => ({
      kind,
      value: name.slice(start, end),
      path: inner,
    }));
    return [...own, ...secretsInKeys(value, inner)];
  });
}

/** The keys whose values go by what stands beside them. */
const LABELLED_BY = new Map<string, (holder: JsonObject, path: JsonPath) => string>([
  ['value', givenName],
  ['stringValue', givenName],
  ['fieldValue', givenName],
  // A condition compares a secret with the field that should hold it.
  ['rightValue', ({ leftValue }) => lastWordOf(leftValue)],
  ['value2', ({ value1 }) => lastWordOf(value1)],
]);

/** What a value is called: its key, or the `name` beside it in a list of headers or fields. */
function labelOf(key: string | number, path: JsonPath, holder: Json[] | JsonObject): string {
  if (typeof key === 'number') return outerKey(path);
  return LABELLED_BY.get(key)?.(holder as JsonObject, path) ?? key;
}

function outerKey(path: JsonPath): string {
  return String(path.at(-2) ?? '');
}

function givenName(holder: JsonObject, path: JsonPath): string {
  const label = holder.name ?? holder.key ?? holder.fieldId ?? holder.fieldName;
  if (typeof label !== 'string') return outerKey(path);
  // Google and Trello take their key in a query parameter of this name.
  return label === 'key' && path.some((step) => /query|header/i.test(String(step))) ? 'api key' : label;
}

function lastWordOf(compared: Json | undefined): string {
  return (typeof compared === 'string' && /([\w-]+)\W*$/.exec(compared.slice(-80))?.[1]) || '';
}
