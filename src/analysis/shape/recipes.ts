import { objectsIn, valueAt, type Json } from '../../common/json.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { codeOf } from '../../nodes/sites.ts';
import { assignmentsOf, fieldList, fieldPath, keptFields, type Assignment } from './assignments.ts';
import { named, NO_FIELDS, overlaid, type Field, type Shape } from './fields.ts';
import { agentReply, chainReply } from './replies.ts';
import { returnedBy, type Returned } from './returned.ts';

/** The shape of what a node puts out, or how that follows from the shape of its input. */
export type Recipe = Shape | ((input: Shape) => Shape);

export const unchanged: Recipe = (input) => input;

const adding = (fields: Shape): Recipe => fields && ((input) => overlaid(input, fields));

const SCHEDULE = named(
  'timestamp,Readable date,Readable time,Day of week,Year,Month,Day of month,Hour,Minute,Second,Timezone'.split(
    ',',
  ),
);

const WEBHOOK = overlaid(
  named(['headers', 'params', 'query', 'body', 'webhookUrl', 'executionMode']),
  named(['jwtPayload'], { sometimes: true }),
);

export const RECIPES: ReadonlyMap<string, (node: WorkflowNode) => Recipe> = new Map<
  string,
  (node: WorkflowNode) => Recipe
>([
  [`${BASE}manualTrigger`, () => NO_FIELDS],
  [`${BASE}scheduleTrigger`, () => SCHEDULE],
  [`${BASE}webhook`, () => WEBHOOK],
  [`${BASE}set`, editedFields],
  [`${BASE}code`, codeFields],
  [`${BASE}function`, codeFields],
  [`${BASE}aggregate`, aggregatedFields],
  [`${BASE}markdown`, (node) => adding(topNames(node, [parameter(node, 'destinationKey')]))],
  [`${LANGCHAIN}chainLlm`, chainReply],
  [`${LANGCHAIN}agent`, agentReply],
  [`${LANGCHAIN}informationExtractor`, () => named(['output'])],
]);

function editedFields(node: WorkflowNode): Recipe {
  const assignments = assignmentsOf(node);
  const assigned = assignments && assignedFields(assignments);
  const kept = keptFields(node);
  if (kept === 'none' || !assigned) return assigned;
  if (kept === 'all') return adding(assigned);

  const listed = fieldList(node, kept === 'selected' ? 'includeFields' : 'excludeFields');
  if (!listed) return undefined;
  if (kept === 'selected') return overlaid(named(listed.map((path) => path.at(-1)!)), assigned);
  const excluded = new Set(listed.map((path) => path.join('.')));
  return (input) => overlaid(input && new Map([...input].filter(([name]) => !excluded.has(name))), assigned);
}

function assignedFields(assignments: readonly Assignment[]): Shape {
  const fields = new Map<string, Field>();
  for (const { path, type } of assignments) {
    if (!path) return undefined;
    fields.set(path[0]!, path.length > 1 ? {} : { type });
  }
  return fields;
}

function codeFields(node: WorkflowNode): Recipe {
  const [site] = codeOf(node);
  return recipeFor(site && returnedBy(site.script));
}

export function recipeFor(returned: Returned | undefined): Recipe {
  return returned?.keepsInput ? adding(returned.fields) : returned?.fields;
}

/** What an Aggregate node collects into each of its fields. An empty `from` is the whole item. */
export function aggregations(node: WorkflowNode): { from: string[] | undefined; to: Json | undefined }[] {
  const { aggregate, destinationFieldName = 'data', fieldsToAggregate } = node.parameters;
  if (aggregate === 'aggregateAllItemData') return [{ from: [], to: destinationFieldName }];
  return objectsIn(valueAt(fieldsToAggregate, ['fieldToAggregate'])).map(([entry]) => {
    const from = fieldPath(node, entry.fieldToAggregate);
    return { from, to: (entry.renameField && entry.outputFieldName) || from?.at(-1) };
  });
}

function aggregatedFields(node: WorkflowNode): Shape {
  const names = aggregations(node).map(({ to }) => to);
  return names.length > 0 && names.every(Boolean) ? topNames(node, names) : undefined;
}

function topNames(node: WorkflowNode, names: readonly (Json | undefined)[]): Shape {
  const tops = names.map((name) => fieldPath(node, name)?.[0]);
  return tops.every((name) => name !== undefined) ? named(tops) : undefined;
}
