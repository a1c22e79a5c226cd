import { fact } from '../../common/fact.ts';
import { forEachString, type Json, type JsonPath } from '../../common/json.ts';
import type { Location } from '../../export/location.ts';
import { readExport, type ExportDocument } from '../../export/read.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { knownType, type KnownType } from '../../nodes/catalog/catalog.ts';
import type { Parameter } from '../../nodes/catalog/description.ts';
import { candidatesIn } from './candidates.ts';
import { secretsInText } from './detect.ts';
import type { Hit } from './formats.ts';
import { kindOfName } from './names.ts';
import { unpackRunData } from './packed.ts';

export interface Secret extends Location {
  readonly value: string;
  /** Such as "an OpenAI key". */
  readonly kind: string;
}

/** Every secret in the workflow's JSON: parameters, code, notes, pinned and static data, and all the rest. */
export const secretsIn: (workflow: Workflow) => readonly Secret[] = fact(({ json, nodes }) => {
  const secrets = secretsInJson(json);
  let found: Set<string> | undefined;
  for (const node of nodes) {
    const known = knownType(node);
    const names = known && passwordFieldsOf(known);
    if (!names) continue;
    found ??= new Set(secrets.map(({ path }) => path.join()));
    for (const secret of secretsInFields(node, names))
      if (!found.has(secret.path.join())) secrets.push(secret);
  }
  return secrets;
});

function secretsInFields({ parameters, path }: WorkflowNode, names: ReadonlySet<string>): Secret[] {
  const secrets: Secret[] = [];
  forEachString(parameters, (text, keys) => {
    if (!names.has(String(keys.at(-1)))) return;
    for (const hit of secretsInText(text, 'password'))
      secrets.push(toSecret(text, hit, [...path, 'parameters', ...keys]));
  });
  return secrets;
}

/** The settings that the editor shows as dots, where the name does not say enough. */
const passwordFieldsOf = fact(({ description }: KnownType) => {
  const names = new Set<string>();
  const add = ({ name, password, fields }: Parameter): void => {
    if (password && (kindOfName(name) ?? 'ambiguous') === 'ambiguous') names.add(name);
    fields?.forEach(add);
  };
  description.parameters.forEach(add);
  return names.size > 0 ? names : undefined;
});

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
  return candidatesIn(json).flatMap(({ text, path, holder, name, isKey }) => {
    const inner = !isKey && jsonInside(text, path.at(-1), holder);
    const named = namesCredential(path) ? null : kindOfName(name);
    const hits = inner
      ? hitsInPacked(text, inner)
      : secretsInText(text, isKey ? named && 'ambiguous' : named);
    const secrets = hits.map((hit) => toSecret(text, hit, path));
    return isKey ? secrets.map(({ kind, value }) => ({ kind, value, path })) : secrets;
  });
}

/** Old exports name a stored credential by a plain string, under a type such as `openAiApi`. */
function namesCredential(path: JsonPath): boolean {
  return path.length === 4 && path[0] === 'nodes' && path[2] === 'credentials';
}

function toSecret(text: string, { kind, start, end, maskEnd = end }: Hit, path: JsonPath): Secret {
  return { kind, value: text.slice(start, maskEnd), path, span: { start, end } };
}

/** The strings that n8n itself fills with JSON: an execution's run data, and an inline sub-workflow. */
function jsonInside(text: string, key: unknown, holder: object): Json | undefined {
  if (key === 'data' && 'workflowData' in holder) return unpackRunData(text);
  if (key !== 'workflowJson') return undefined;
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
