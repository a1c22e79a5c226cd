import { objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { converted } from '../field-types.ts';
import { COST } from '../meter.ts';
import { asText, entries, group, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { modelled, NodeError, Unsupported } from '../stops.ts';
import { matcher } from '../tables/conditions.ts';
import { Refusal, withoutSystemColumns, type Table } from '../tables/table.ts';
import type { Row } from '../types.ts';
import { guarded } from './each-item.ts';

type Operation = (turn: Turn, table: Table, index: number) => JsonObject[];

const OPERATIONS: Record<string, Operation> = {
  insert: (turn, table, index) => [table.insert(cellsFor(turn, table, index))],
  get,
  update: (turn, table, index) => table.update(matching(turn, table, index), cellsFor(turn, table, index)),
  upsert(turn, table, index) {
    const cells = cellsFor(turn, table, index);
    const updated = table.update(matching(turn, table, index), cells);
    return updated.length > 0 ? updated : [table.insert(cells)];
  },
  deleteRows: (turn, table, index) => table.delete(matching(turn, table, index)),
  rowExists: (turn, table, index) =>
    table.rows.some(matching(turn, table, index)) ? [turn.items[index]!.json] : [],
  rowNotExists: (turn, table, index) =>
    table.rows.some(matching(turn, table, index)) ? [] : [turn.items[index]!.json],
};

const dataTable: Execute = (turn) => {
  const { resource, operation, dataTableId } = settingsOf(turn.node);
  if (resource !== 'row') throw new Unsupported('creating, listing or changing Data Tables');
  if (setting(turn, 'options.dryRun')) throw new Unsupported('a dry run of a Data Table node');
  const operate = modelled(OPERATIONS, operation, 'the Data Table operation');
  const isOneTable = !asText(valueAt(dataTableId, ['value'])).includes('{');
  if (operation === 'insert' && isOneTable) {
    const wrapped = (error: NodeError): Item[] =>
      turn.items.map((item) => afterFailure(error, item as unknown as JsonObject));
    return [guarded(turn, () => insertAll(turn), wrapped)];
  }
  const operateOn = (item: number): Item[] =>
    operate(turn, tableFor(turn, item), item).map((json) => ({
      json: turn.run.spend(json),
      pairedItem: { item },
    }));
  return [
    turn.items.flatMap((_, index) =>
      guarded(
        turn,
        () => operateOn(index),
        (error) => [afterItemFailure(turn, index, error)],
      ),
    ),
  ];
};

/** n8n reports only what the node itself refuses. After any other error, the item goes on as if it had been written. */
function afterFailure(error: NodeError, json: JsonObject): Item {
  return error instanceof Refusal ? { json: { error: error.message } } : { json };
}

/** n8n takes the item's number for the number of an input, so it recovers from the first item's error only. */
function afterItemFailure({ items }: Turn, index: number, error: NodeError): Item {
  if (index > 0) throw error;
  return afterFailure(error, items[0]!.json);
}

function tableFor(turn: Turn, index: number): Table {
  return turn.run.tables.find(turn.node, setting(turn, 'dataTableId', index));
}

/** One bad row keeps all of them out. */
function insertAll(turn: Turn): Item[] {
  const table = tableFor(turn, 0);
  const rows = turn.items.map((_, index) => cellsFor(turn, table, index)).map((cells) => table.insert(cells));
  if (setting(turn, 'options.optimizeBulk')) return [{ json: { success: true, insertedRows: rows.length } }];
  return rows.map((json, item) => ({ json, pairedItem: { item } }));
}

function cellsFor(turn: Turn, table: Table, index: number): Row {
  const isAutomatic = setting(turn, 'columns.mappingMode') === 'autoMapInputData';
  const values = isAutomatic ? withoutSystemColumns(turn.items[index]!.json) : mappedValues(turn, index);
  for (const [column, value] of Object.entries(values)) {
    if (typeof value === 'object' && value !== null && !(value instanceof Date))
      throw new Refusal(
        `the column "${column}" cannot hold ${Array.isArray(value) ? 'a list' : 'an object'}`,
      );
  }
  return table.cells(values);
}

/** Each value is first converted to the type that the node's own list of columns gives. */
function mappedValues(turn: Turn, index: number): JsonObject {
  if (valueAt(settingsOf(turn.node), ['columns', 'value']) === null)
    throw new NodeError('no column is mapped');
  const schema = objectsIn(valueAt(turn.node.parameters, ['columns', 'schema']));
  const types = new Map(schema.map(([{ id, type }]) => [id, type]));
  const typed = ([column, value]: [string, Json | undefined]): [string, Json | undefined] => {
    const type = types.get(column);
    return [column, typeof type === 'string' ? converted(column, value, type) : value];
  };
  return Object.fromEntries(Object.entries(group(turn, 'columns.value', index)).map(typed));
}

function matching(turn: Turn, table: Table, index: number): (row: Row) => boolean {
  const conditions = entries(turn, 'filters.conditions', index);
  turn.run.meter.charge(COST.visit * table.rows.length * (conditions.length || 1));
  return matcher(table, conditions, setting(turn, 'matchType', index) === 'allConditions');
}

function get(turn: Turn, table: Table, index: number): Row[] {
  const rows = table.rows.filter(matching(turn, table, index));
  if (setting(turn, 'orderBy', index)) {
    const column = asText(setting(turn, 'orderByColumn', index));
    if (!table.typeOf(column)) throw new NodeError(`the table "${table.name}" has no column "${column}"`);
    const sign = setting(turn, 'orderByDirection', index) === 'DESC' ? -1 : 1;
    // Rows of one run can be written within a millisecond here, which they never are in n8n.
    rows.sort((a, b) => sign * order(a, b, column === 'createdAt' ? 'id' : column));
  }
  return setting(turn, 'returnAll', index) ? rows : rows.slice(0, Number(setting(turn, 'limit', index)));
}

function order(a: Row, b: Row, column: string): number {
  const [left, right] = [a[column] ?? null, b[column] ?? null];
  if (left === right) return 0;
  return left === null || (right !== null && left < right) ? -1 : 1;
}

export default { [`${BASE}dataTable`]: dataTable } satisfies Executors;
