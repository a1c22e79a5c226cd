import { objectsIn } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { nextSeed } from '../bytes.ts';
import { fieldOf } from '../fields.ts';
import { asText, entries, setting } from '../settings.ts';
import type { Executors, Item, Ports, Turn } from '../state.ts';
import { modelled, NodeError } from '../stops.ts';
import { checked, runScript } from './code.ts';
import { isDotted } from './field-names.ts';
import { compareRows, type Value } from './ordering.ts';

function sortedBy(items: readonly Item[], rows: Value[][], directions?: number[]): Item[] {
  return [...items.keys()]
    .sort((a, b) => compareRows(rows[a]!, rows[b]!, directions))
    .map((at) => items[at]!);
}

function byFields(turn: Turn): Item[] {
  const fields = entries(turn, 'sortFieldsUi.sortField');
  if (fields.length === 0) throw new NodeError('No sorting specified. Please add a field to sort by');
  const dotted = isDotted(turn);
  const rows = turn.items.map(({ json }) =>
    fields
      .map(({ fieldName }) => fieldOf(json, asText(fieldName), dotted))
      .map((value) => (typeof value === 'string' ? value.toLowerCase() : value)),
  );
  const missing = fields.find((_, at) => rows.every((row) => row[at] === undefined));
  if (missing)
    throw new NodeError(`Couldn't find the field '${asText(missing.fieldName)}' in the input data`);
  return sortedBy(
    turn.items,
    rows,
    fields.map(({ order }) => (order === 'ascending' ? 1 : -1)),
  );
}

function byCode(turn: Turn): Item[] {
  const code = asText(setting(turn, 'code'));
  if (!/\breturn\b/.test(code)) throw new NodeError("the code has no 'return', so it cannot sort");
  const sorted = runScript(turn, `return items.sort((a, b) => { ${code} })`, 0, 'allItems');
  return objectsIn(sorted).map(([item]) => checked(item));
}

const shuffled = ({ items, run }: Turn): Item[] =>
  sortedBy(
    items,
    items.map(() => [nextSeed(run)]),
  );

export function sort(turn: Turn): Ports {
  return [
    modelled({ simple: byFields, code: byCode, random: shuffled }, setting(turn, 'type'), 'the sort')(turn),
  ];
}

export default { [`${BASE}sort`]: sort } satisfies Executors;
