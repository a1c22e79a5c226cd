import { readExport, type ExportDocument } from '../export/read.ts';
import { fact } from '../fact.ts';
import { forEachString, isObject, type Json, type JsonObject, type JsonPath } from '../json.ts';
import type { Location } from '../script/sites.ts';
import type { Workflow } from '../workflow.ts';
import { secretsInText, type Hit } from './detect.ts';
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
export function secretsAround({ json, workflows }: ExportDocument): readonly Secret[] {
  if (workflows.length === 1 && workflows[0]!.path.length === 0) return [];
  const inside = new Set<Json>(workflows.map(({ workflow }) => workflow.json));
  const outside = JSON.stringify(json, (_, value: Json) => (inside.has(value) ? null : value));
  return secretsInJson(JSON.parse(outside) as Json);
}

export function secretsInJson(json: Json): Secret[] {
  const secrets: Secret[] = [];
  forEachString(json, (text, path, holder) => {
    const inner = jsonInside(text, path[path.length - 1], holder);
    const hits = inner ? hitsInPacked(text, inner) : secretsInText(text, labelOf(path, holder));
    for (const { kind, start, end } of hits) {
      secrets.push({ kind, value: text.slice(start, end), path: [...path], span: { start, end } });
    }
  });
  return secrets;
}

/** The strings that n8n itself fills with JSON: an execution's run data, and an inline sub-workflow. */
function jsonInside(text: string, key: JsonPath[number] | undefined, holder: object): Json | undefined {
  if (key === 'data' && 'workflowData' in holder) return unpackRunData(text);
  const read = key === 'workflowJson' ? readExport(text) : undefined;
  return read && !read.fault ? read.documents.map(({ json }) => json) : undefined;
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

/** What a value is called: its key, or the `name` beside it in a list of headers or fields. */
function labelOf(path: JsonPath, holder: Json[] | JsonObject): string {
  const key = path[path.length - 1];
  const outer = path[path.length - 2] ?? '';
  if (!isObject(holder)) return String(outer);
  // A condition compares a secret with the field that should hold it.
  const compared = key === 'rightValue' ? holder.leftValue : key === 'value2' && holder.value1;
  if (typeof compared === 'string') return /([\w-]+)\W*$/.exec(compared.slice(-80))?.[1] ?? '';
  if (key !== 'value' && key !== 'stringValue' && key !== 'fieldValue') return key as string;
  const label = holder.name ?? holder.key ?? holder.fieldId ?? holder.fieldName;
  if (typeof label !== 'string') return String(outer);
  // Google and Trello take their key in a query parameter of this name.
  return label === 'key' && path.some((step) => /query|header/i.test(String(step))) ? 'api key' : label;
}
