// The nodes that work on the list of items. In older exports most of them are operations of Item Lists.
import { objectsIn, valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, PASSES_ON, UNKNOWN_OUTPUT, type Decoder } from '../decoding/decoder.ts';
import { fieldList, fieldPath } from '../decoding/field-paths.ts';
import type { Assignment, Description, Edit } from '../description.ts';

const limit: Decoder = (node) => ({
  ...PASSES_ON,
  count: parameter(node, 'maxItems') === 1 ? 'one' : 'same',
});

const sort: Decoder = () => ({
  ...PASSES_ON,
  code: [{ keys: ['code'], language: 'javascript' }],
  uses: { code: 'code' },
});

const removeDuplicates: Decoder = ({ parameters }) => ({
  ...(valueAt(parameters, ['options', 'removeOtherFields']) ? undefined : PASSES_ON),
  findsKnown: true,
});

const summarize: Decoder = ({ parameters }) => ({
  count: parameters.fieldsToSplitBy ? 'same' : 'one',
  files: [],
});

const ITEM_LISTS = new Map<unknown, Decoder>([
  ['limit', limit],
  ['sort', sort],
  ['removeDuplicates', removeDuplicates],
  ['summarize', summarize],
  ['splitOutItems', () => ({ count: 'several' })],
  ['aggregateItems', () => ({ count: 'one' })],
  ['concatenateItems', () => ({ count: 'one' })],
]);

export default [
  ...core('limit', limit),
  ...core('sort', sort),
  ...core('removeDuplicates', removeDuplicates),
  ...core('summarize', summarize),
  ...core('splitOut', (node) => ({ output: splitOut(node) ?? UNKNOWN_OUTPUT, count: 'several' })),
  ...core('aggregate', aggregate),
  ...core('compareDatasets', () => ({ findsKnown: true, takesEveryOutput: true })),
  ...core('itemLists', (node, usual) => ITEM_LISTS.get(parameter(node, 'operation'))?.(node, usual)),
];

function splitOut(node: WorkflowNode): Edit | undefined {
  const [field, other] = fieldList(node, 'fieldToSplitOut') ?? [];
  const { include = 'noOtherFields' } = node.parameters;
  const destination = valueAt(node.parameters, ['options', 'destinationFieldName']);
  if (!field || other || field[0] === '$binary' || include === 'selectedOtherFields') return undefined;
  const from = { field, as: 'element' } as const;
  const named: Assignment = {
    path: destination ? fieldPath(node, destination)?.slice(0, 1) : [field.join('.')],
    from,
  };
  if (include === 'allOtherFields') return { kind: 'edit', keeps: 'all', assignments: [named] };
  // An object becomes the item, and anything else keeps the field's name.
  return { kind: 'edit', keeps: 'none', assignments: destination ? [named] : [named, { path: [], from }] };
}

function aggregate(node: WorkflowNode): Partial<Description> {
  const { aggregate: mode, destinationFieldName = 'data', fieldsToAggregate, include } = node.parameters;
  const whole = { path: fieldPath(node, destinationFieldName), from: { field: [], as: 'list' } } as const;
  const fields = objectsIn(valueAt(fieldsToAggregate, ['fieldToAggregate'])).map(
    ([entry]): Assignment | undefined => {
      const field = fieldPath(node, entry.fieldToAggregate);
      const name = (entry.renameField && entry.outputFieldName) || field?.at(-1);
      return field && name ? { path: fieldPath(node, name), from: { field, as: 'list' } } : undefined;
    },
  );
  const assignments: (Assignment | undefined)[] = mode === 'aggregateAllItemData' ? [whole] : fields;
  const isKnown = assignments.length > 0 && !assignments.includes(undefined) && include !== 'specifiedFields';
  const flattens = !!valueAt(node.parameters, ['options', 'mergeLists']);
  return {
    output:
      isKnown && !flattens
        ? { kind: 'edit', keeps: 'none', assignments: assignments as Assignment[] }
        : UNKNOWN_OUTPUT,
    count: 'one',
  };
}
