import { isObject, valueAt } from '../../common/json.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { writesRows } from '../../nodes/mapping.ts';
import { bracedValuesOf } from '../../nodes/sites.ts';
import { assignmentsOf, fieldList, fieldPath, keptFields } from '../shape/assignments.ts';
import { passesItemsOn } from '../shape/passing.ts';
import { aggregations } from '../shape/recipes.ts';
import { settingValue, type Arrival } from './state.ts';
import { textOf } from './trace/builtins.ts';
import {
  becoming,
  CLEAN,
  marked,
  marksIn,
  objectOf,
  spread,
  valueAtPath,
  withField,
  type Value,
} from './value.ts';

type Step = (node: WorkflowNode, arrival: Arrival) => Value;

const sameItem: Step = (_, { item }) => item;

const STEPS = new Map<string, Step>([
  [`${BASE}set`, editedItem],
  [`${BASE}merge`, sameItem],
  [`${BASE}removeDuplicates`, sameItem],
  [`${LANGCHAIN}sentimentAnalysis`, sameItem],
  [`${BASE}splitOut`, splitItem],
  [`${BASE}aggregate`, aggregatedItem],
  [`${BASE}markdown`, markdownItem],
  [`${BASE}html`, (node, arrival) => withField(CLEAN, ['html'], settingsText(node, arrival))],
  [`${BASE}dataTable`, writtenRow],
  [`${BASE}googleSheets`, writtenRow],
  [`${BASE}airtable`, (node, arrival) => withField(CLEAN, ['fields'], writtenRow(node, arrival))],
]);

/** The item that leaves a node. What any other node puts out is its own, and no model's. */
export function itemAfter(node: WorkflowNode, arrival: Arrival): Value {
  return passesItemsOn(node) ? arrival.item : (STEPS.get(node.type)?.(node, arrival) ?? CLEAN);
}

/** Everything that a node's expressions read, as one text. */
export function settingsText(node: WorkflowNode, arrival: Arrival): Value {
  return textOf(bracedValuesOf(node).map(({ value }) => settingValue(value, arrival)));
}

function editedItem(node: WorkflowNode, arrival: Arrival): Value {
  let item = keptPart(node, arrival.item);
  const assignments = assignmentsOf(node);
  if (!assignments) {
    const json = node.parameters.jsonOutput;
    return typeof json === 'string' && /^=\s*\{\{/.test(json)
      ? spread(item, settingValue(json, arrival))
      : item;
  }
  for (const { path, type, value } of assignments) {
    const given = settingValue(value, arrival);
    const isFigure = type === 'number' || type === 'boolean';
    if (path && (given !== CLEAN || marksIn(valueAtPath(item, path)).length > 0))
      item = withField(item, path, isFigure ? marked(becoming('number', given.marks)) : given);
  }
  return item;
}

function keptPart(node: WorkflowNode, input: Value): Value {
  const kept = keptFields(node);
  if (kept === 'all' || kept === 'none') return kept === 'all' ? input : CLEAN;
  if (kept === 'except')
    return (fieldList(node, 'excludeFields') ?? []).reduce(
      (item, path) => withField(item, path, CLEAN),
      input,
    );
  return objectOf(
    new Map(fieldList(node, 'includeFields')?.map((path) => [path.at(-1)!, valueAtPath(input, path)])),
  );
}

function splitItem(node: WorkflowNode, { item }: Arrival): Value {
  const [path] = fieldList(node, 'fieldToSplitOut') ?? [];
  if (!path) return CLEAN;
  const element = valueAtPath(item, path);
  const destination = valueAt(node.parameters, ['options', 'destinationFieldName']);
  const { include } = node.parameters;
  if (!include && !destination) return element;
  return withField(
    include === 'allOtherFields' ? item : CLEAN,
    destination ? (fieldPath(node, destination) ?? []) : [path.join('.')],
    element,
  );
}

function aggregatedItem(node: WorkflowNode, { item }: Arrival): Value {
  return aggregations(node).reduce((result, { from, to }) => {
    const path = fieldPath(node, to);
    return from && path ? withField(result, path, valueAtPath(item, from)) : result;
  }, CLEAN);
}

function markdownItem(node: WorkflowNode, arrival: Arrival): Value {
  const path = fieldPath(node, node.parameters.destinationKey ?? 'data');
  return path ? withField(arrival.item, path, settingsText(node, arrival)) : arrival.item;
}

/** A write puts out the row that it wrote. */
function writtenRow(node: WorkflowNode, arrival: Arrival): Value {
  const { columns } = node.parameters;
  if (!isObject(columns) || !writesRows(node)) return CLEAN;
  if (columns.mappingMode === 'autoMapInputData') return arrival.item;
  const mapping = Object.entries(isObject(columns.value) ? columns.value : {});
  return objectOf(new Map(mapping.map(([name, setting]) => [name, settingValue(setting, arrival)])));
}
