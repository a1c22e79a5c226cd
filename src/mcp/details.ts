import { resourceThatAsks, selectorOf, SELECTORS, SEND_AND_WAIT } from '../builder/parameters/schema.ts';
import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { toWorkflow, type WorkflowNode } from '../export/workflow.ts';
import { descriptionsOf, lookUp, type KnownType } from '../nodes/catalog/catalog.ts';
import type { Port } from '../nodes/catalog/description.ts';
import { fullType } from '../nodes/catalog/full-type.ts';
import { declarationIn, topLevel } from '../nodes/catalog/parameters.ts';
import { describe } from '../nodes/describe.ts';
import type { Effect } from '../nodes/description.ts';
import { effectOf } from '../nodes/effect.ts';
import { inputsOf, outputsOf } from '../nodes/ports.ts';
import { unknownType } from './node-types.ts';
import { outputFieldsOf } from './output-fields.ts';
import { parameterLines } from './parameter-lines.ts';

export interface Wanted {
  readonly type: string;
  readonly version?: number;
  readonly resource?: string;
  readonly operation?: string;
  readonly parameters?: JsonObject;
}

const EFFECTS: Record<Effect['kind'], string> = {
  none: 'stays inside n8n',
  store: "writes to n8n's Data Tables",
  read: 'reads an outside system',
  model: 'calls a model',
  act: 'acts outside n8n',
  unknown: 'depends on its parameters, or is not known',
};

const USAGE: Record<KnownType['variant'], readonly string[]> = {
  node: [],
  tool: [
    `The model fills in each parameter that you write as "={{ $fromAI('name', 'what it is, for the model', 'string') }}". The type is string, number, boolean or json. Write in yourself whatever the model must not choose.`,
    'To tell the model what the tool is for, set descriptionType: "manual" and toolDescription.',
  ],
  approvalTool: [
    'It asks a person before a tool runs. Connect that tool to this node, and this node to the agent.',
    'In its message, {{ $tool.name }} and {{ $tool.parameters }} are the call that the model wants to make.',
  ],
};

const ASKS_IN_CHAT =
  'The Chat Trigger needs "options.responseMode": "responseNodes". The chat then shows the agent\'s reply only if a Chat node after the agent sends it.';

/** The parameters that n8n fixes for an approval tool. */
export function fixedChoiceOf(known: KnownType): JsonObject {
  return known.variant === 'approvalTool'
    ? { ...resourceThatAsks(known), operation: SEND_AND_WAIT, responseType: 'approval' }
    : {};
}

/** What a type takes and gives at one version, resource and operation. */
export function detailsOf(wanted: Wanted): string {
  const known = lookUp(fullType(wanted.type), wanted.version);
  if (!known) throw unknownType(wanted.type);
  const { chosen, lines } = choose(known, wanted);
  const node = nodeOf(known, { ...wanted.parameters, ...chosen });
  const versions = descriptionsOf(known.type).flatMap((description) => description.versions);
  const credentials = known.description.credentials?.map(({ name }) => name).join(', ');
  const fields = outputFieldsOf(node);
  return [
    `${known.written} (${known.description.label}), version ${known.version} (of ${versions.sort((a, b) => a - b).join(', ')})`,
    ...lines,
    `effect, under these parameters: ${EFFECTS[effectOf(node).kind]}`,
    ...portLines(node),
    ...otherPortLines(known, node),
    ...(fields ? [`output fields, under these parameters: ${fields}`] : []),
    ...(credentials ? [`credential types: ${credentials}`] : []),
    ...USAGE[known.variant],
    ...(known.variant === 'approvalTool' && describe(node).responds ? [ASKS_IN_CHAT] : []),
    'parameters (a string that starts with = is an expression, as in "={{ $json.field }}"):',
    ...parameterLines({ known, chosen }).map((line) => `  ${line}`),
  ].join('\n');
}

function choose(known: KnownType, wanted: Wanted): { chosen: JsonObject; lines: string[] } {
  const chosen = fixedChoiceOf(known);
  const lines = SELECTORS.flatMap((name) => {
    const selector = known.variant === 'approvalTool' ? undefined : selectorOf(known, name, chosen);
    if (!selector) return [];
    const choice = wanted[name] ?? wanted.parameters?.[name] ?? selector.byDefault;
    const choices = selector.choices.join(', ');
    const found = selector.choices.find((one) => one === choice);
    if (found === undefined) throw new UserError(`the ${name} must be one of ${choices}`);
    chosen[name] = found;
    return `${name}: ${found} (of ${choices})`;
  });
  return { chosen, lines };
}

function nodeOf({ written, version }: KnownType, parameters: JsonObject): WorkflowNode {
  return toWorkflow({ nodes: [{ name: 'Node', type: written, typeVersion: version, parameters }] }).nodes[0]!;
}

function portLines(node: WorkflowNode): string[] {
  const { ports, open } = outputsOf(node);
  const areListed = ports.length === 0 && (open || describe(node).outputLabels);
  return [
    `inputs: ${portsText(inputsOf(node).ports)}`,
    `outputs: ${areListed ? 'main, one for each category or rule in its parameters' : portsText(ports)}`,
  ];
}

/** The ports that one other choice would give, such as a vector store's in each mode. */
function otherPortLines(known: KnownType, node: WorkflowNode): string[] {
  const { inputs, outputs } = known.description;
  const deciding = new Set([...inputs.sets, ...outputs.sets].flatMap(({ show = {} }) => Object.keys(show)));
  const usual = portLines(node);
  return [...deciding].flatMap((name) => {
    const { type, options = [] } = declarationIn(topLevel(node)!, name) ?? {};
    return (type === 'boolean' ? [true, false] : options).flatMap((value) => {
      const changed = portLines(nodeOf(known, { ...node.parameters, [name]: value })).filter(
        (line) => !usual.includes(line),
      );
      return changed.length > 0 ? `  with ${name}: ${JSON.stringify(value)}, ${changed.join('; ')}` : [];
    });
  });
}

function portsText(ports: readonly Port[]): string {
  const texts = ports.map(
    ({ kind, label, required }) =>
      `${kind}${label && ports.length > 1 ? ` "${label}"` : ''}${required ? ' (required)' : ''}`,
  );
  return texts.join(', ') || 'none';
}
