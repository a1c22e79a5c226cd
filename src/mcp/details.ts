import {
  membersOf,
  selectorOf,
  SELECTORS,
  type Accepted,
  type Members,
} from '../builder/parameters/schema.ts';
import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { toWorkflow, type WorkflowNode } from '../export/workflow.ts';
import { descriptionsOf, knownType, lookUp, type KnownType } from '../nodes/catalog/catalog.ts';
import { defaultOf, type Parameter, type Port } from '../nodes/catalog/description.ts';
import { fullType } from '../nodes/catalog/full-type.ts';
import { byName, declarationIn, topLevel } from '../nodes/catalog/parameters.ts';
import type { Effect } from '../nodes/description.ts';
import { effectOf } from '../nodes/effect.ts';
import { inputsOf, outputsOf } from '../nodes/ports.ts';
import { isExpression } from '../script/segments.ts';
import { unknownType } from './search.ts';

/** One line for a list of search results. */
export function typeLine({ type, version, description }: KnownType): string {
  const gives = description.outputs.sets.at(-1)!.ports[0]?.kind;
  const notes = [
    description.trigger && 'trigger',
    gives && gives !== 'main' && `sub-node, ${gives}`,
    description.asTool && `as an agent's tool: ${type}Tool`,
  ];
  return [`${type} (${description.label}, version ${version})`, ...notes.filter(Boolean)].join('; ');
}

export interface Wanted {
  readonly type: string;
  readonly version?: number;
  readonly resource?: string;
  readonly operation?: string;
}

const EFFECTS: Record<Effect['kind'], string> = {
  none: 'stays inside n8n',
  store: "writes to n8n's Data Tables",
  read: 'reads an outside system',
  model: 'calls a model',
  act: 'acts outside n8n, which the strict preset rejects',
  unknown: 'unknown',
};

/** What a type takes at one version, resource and operation. */
export function detailsOf(wanted: Wanted): string {
  const type = fullType(wanted.type);
  const known = lookUp(type, wanted.version);
  if (!known) throw unknownType(wanted.type);

  const chosen: JsonObject = {};
  const selectorLines = SELECTORS.flatMap((name) => {
    const selector = selectorOf(known, name, chosen);
    if (!selector) return [];
    chosen[name] = wanted[name] ?? selector.byDefault;
    const choices = selector.choices.join(', ');
    if (!selector.choices.includes(chosen[name]))
      throw new UserError(`the ${name} must be one of ${choices}`);
    return `${name}: ${chosen[name]} (of ${choices})`;
  });
  const node = toWorkflow({ nodes: [{ type, typeVersion: known.version, parameters: chosen }] }).nodes[0]!;
  const versions = descriptionsOf(known.type).flatMap((description) => description.versions);
  const credentials = known.description.credentials?.map(({ name }) => name).join(', ');
  return [
    `${type} (${known.description.label}), version ${known.version} (of ${versions.sort((a, b) => a - b).join(', ')})`,
    ...selectorLines,
    `effect: ${EFFECTS[effectOf(node).kind]}`,
    `inputs: ${portsText(inputsOf(node).ports)}`,
    `outputs: ${portsText(outputsOf(node).ports)}`,
    ...(credentials ? [`credential types: ${credentials}`] : []),
    'parameters (a string that starts with = is an expression, as in "={{ $json.field }}"):',
    ...[...membersOf(known, chosen)].map(([name, accepted]) => `  ${parameterLine(node, name, accepted)}`),
  ].join('\n');
}

function portsText(ports: readonly Port[]): string {
  const texts = ports.map(
    ({ kind, label, required }) => `${kind}${label ? ` "${label}"` : ''}${required ? ' (required)' : ''}`,
  );
  return texts.join(', ') || 'none';
}

/** The kinds of parameter whose form n8n's descriptions leave out. */
const FORMS: Record<string, string> = {
  assignmentCollection:
    '{ assignments: [{ name, value, type: "string" | "number" | "boolean" | "array" | "object" }] }',
  filter:
    '{ options: { caseSensitive: true, typeValidation: "strict", version: 2 }, combinator: "and" | "or", conditions: [{ leftValue, rightValue, operator: { type: "string" | "number" | "boolean", operation: "equals" | "notEquals" | "contains" | "gt" | "lt" | "true" | "false" | "exists" | "notEmpty" } }] }',
  resourceMapper:
    '{ mappingMode: "defineBelow", value: { <column>: value }, schema: [{ id: <column>, displayName: <column>, type }] }',
};

function parameterLine(node: WorkflowNode, name: string, accepted: readonly Accepted[]): string {
  const level = topLevel(node)!;
  const shown = declarationIn(level, name);
  // The editor locks a field whose default is an expression, such as a chain's prompt from a chat trigger.
  const usable = shown && !isExpression(shown.default) ? shown : undefined;
  const declaration = usable ?? byName(knownType(node)!.description.parameters).get(name)!.at(-1)!;
  const byDefault = defaultOf(declaration);
  const notes = [
    declaration.required && 'required',
    byDefault !== '' && typeof byDefault !== 'object' && `default ${JSON.stringify(byDefault)}`,
    !usable && conditionText(declaration),
  ].filter(Boolean);
  return `${name}: ${FORMS[declaration.type ?? ''] ?? typeText(accepted, 0)}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

function conditionText({ show = {} }: Parameter): string | undefined {
  const others = Object.entries(show).filter(([key]) => !/^@|^\/?(?:resource|operation)$/.test(key));
  const conditions = others.map(
    ([key, values]) => `${key} is ${values.map((value) => JSON.stringify(value)).join(' or ')}`,
  );
  return conditions.length > 0 ? `only when ${conditions.join(' and ')}` : undefined;
}

const MOST_CHOICES = 20;
const DEEPEST = 4;

function typeText(accepted: readonly Accepted[], depth: number): string {
  const texts = accepted.map((one) => {
    if (one.kind === 'list') return `[${typeText([one.of], depth)}]`;
    if (one.kind === 'object') return depth < DEEPEST ? membersText(one.members, depth + 1) : 'object';
    if (one.kind !== 'choice') return one.kind;
    const choices = one.choices.slice(0, MOST_CHOICES).map((choice) => JSON.stringify(choice));
    return [...choices, ...(one.choices.length > MOST_CHOICES ? ['...'] : [])].join(' | ');
  });
  return [...new Set(texts)].join(' | ');
}

function membersText(members: Members, depth: number): string {
  const own = [...members].filter(([name]) => !/^cachedResult|^__regex$/.test(name));
  return `{ ${own.map(([name, accepted]) => `${name}: ${typeText(accepted, depth)}`).join(', ')} }`;
}
