import type { ExportDocument } from '../export/read.ts';
import { fact } from '../fact.ts';
import { forEachString, isObject, type Json, type JsonObject, type JsonPath } from '../json.ts';
import type { Location } from '../script/sites.ts';
import type { Workflow } from '../workflow.ts';
import { secretsInText } from './detect.ts';

export interface Secret extends Location {
  readonly value: string;
  /** Such as "an OpenAI key". */
  readonly kind: string;
}

/** Every secret in the workflow's JSON: parameters, code, notes, pinned and static data, and all the rest. */
export const secretsIn: (workflow: Workflow) => readonly Secret[] = fact(({ json }) => secretsInJson(json));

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
    for (const { kind, start, end } of secretsInText(text, labelOf(path, holder))) {
      secrets.push({ kind, value: text.slice(start, end), path: [...path], span: { start, end } });
    }
  });
  return secrets;
}

/** What a value is called: its key, or the `name` beside it in a list of headers or fields. */
function labelOf(path: JsonPath, holder: Json[] | JsonObject): string {
  const key = path[path.length - 1];
  if (!isObject(holder)) return String(path[path.length - 2] ?? '');
  if (key !== 'value' && key !== 'stringValue' && key !== 'fieldValue') return key as string;
  const label = holder.name ?? holder.key ?? holder.fieldId ?? holder.fieldName;
  return typeof label === 'string' ? label : String(path[path.length - 2] ?? '');
}
