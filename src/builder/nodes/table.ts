import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { BASE } from '../../export/workflow.ts';
import { COLUMN_TYPES, type ColumnType } from '../../nodes/tables.ts';
import {
  contentOf,
  isBuiltExpression,
  isData,
  toParameter,
  type Expression,
  type Literal,
  type Value,
} from '../expression.ts';
import { checkKeys } from '../options.ts';
import { readFields, type Scope } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import { typeOf, type Fields, type Shape } from '../shape.ts';
import type { Definition } from '../step.ts';
import type { Described, Flat, IfUntyped, Mistake } from '../types.ts';

export type Columns = Readonly<Record<string, ColumnType>>;

export interface Table<Own extends Columns = Columns> {
  readonly name: string;
  readonly columns: Own;
  /** Where the table was chosen from the editor's list. The id means nothing on another instance. */
  readonly listed?: { readonly id: string; readonly url?: string };
}

const SYSTEM_COLUMNS = { id: 'number', createdAt: 'date', updatedAt: 'date' } as const;

/** A Data Table, by its name in n8n. */
export function table<const Own extends Columns>(
  name: string,
  columns: Own,
  listed?: Table['listed'],
): Table<Own> {
  return { name, columns, listed };
}

type Cell<Own extends Columns, Name extends keyof Own> = Described<Own[Name]>;

export type StoredRow<Own extends Columns> = Flat<Described<Own> & Described<typeof SYSTEM_COLUMNS>>;

type Accepts<Type> = Type | null | Expression<Type | null | undefined>;

type Fitting<Own extends Columns, Row, Name extends keyof Row & string> = Name extends keyof Own
  ? IfUntyped<
      Row[Name],
      never,
      Row[Name] extends Accepts<Cell<Own, Name>> ? never : `The column '${Name}' takes a ${Own[Name]}`
    >
  : `The table has no column '${Name}'`;

type Faults<Own extends Columns, Row, Needed extends string> =
  | { [Name in keyof Row & string]: Fitting<Own, Row, Name> }[keyof Row & string]
  | (string extends Needed ? never : `The column '${Exclude<Needed, keyof Row>}' is missing`);

/** `Row` itself if it fills the needed columns, and no others, with values of their types. */
export type Checked<Own extends Columns, Row, Needed extends string = keyof Own & string> = Row &
  IfUntyped<
    Row,
    unknown,
    [Faults<Own, Row, Needed>] extends [never] ? unknown : Mistake<Faults<Own, Row, Needed>>
  >;

type OneOrMore<Type> = Type | readonly Type[];

/** The rows in which every named column has its value, or has none of those under `not`. */
export type Where<Own extends Columns> = {
  readonly [Name in keyof Own]?: Value<Cell<Own, Name>> | { readonly not: OneOrMore<Value<Cell<Own, Name>>> };
};

export const TABLE_VERSIONS = [1.1, 1] as const;

export type TableOptions = Versioned<typeof TABLE_VERSIONS>;

export interface RowOperation {
  readonly operation: 'insert' | 'upsert' | 'update' | 'get' | 'rowExists' | 'rowNotExists' | 'deleteRows';
  readonly where?: unknown;
  readonly row?: unknown;
}

export function tableNode(
  table: Table,
  { operation, where, row }: RowOperation,
  { version = TABLE_VERSIONS[0] }: TableOptions,
): Definition {
  return {
    type: `${BASE}dataTable`,
    version,
    versions: TABLE_VERSIONS,
    write(scope) {
      if (!table?.columns)
        throw new UserError(
          "its table must come from table(), such as table('Queue', { item_id: 'string' })",
        );
      checkColumns(table);
      const parameters = {
        operation: operation === 'insert' ? undefined : operation,
        dataTableId: locatorOf(table),
        ...(operation !== 'insert' && toFilters(table, operation, readFields(where ?? {}, scope))),
        ...(operation === 'get' && { returnAll: true }),
        ...(row !== undefined && {
          columns: toMapping(table, readFields(row, scope), operation !== 'update'),
        }),
        options: row !== undefined || operation === 'deleteRows' ? {} : undefined,
      };
      return { parameters, shape: outputOf(table, operation, scope) };
    },
  };
}

function outputOf({ columns }: Table, operation: RowOperation['operation'], { input }: Scope): Shape {
  return onlyTests(operation) ? input : ({ ...columns, ...SYSTEM_COLUMNS } as Fields);
}

function onlyTests(operation: RowOperation['operation']): boolean {
  return operation === 'rowExists' || operation === 'rowNotExists';
}

function checkColumns({ name, columns }: Table): void {
  const reserved = Object.keys(SYSTEM_COLUMNS).map((column) => column.toLowerCase());
  const lowerCase = Object.keys(columns).map((column) => column.toLowerCase());
  for (const [at, [column, type]] of Object.entries(columns).entries()) {
    const fault = (what: string): UserError => new UserError(`the column "${column}" of "${name}" ${what}`);
    if (!/^[A-Za-z]\w{0,62}$/.test(column))
      throw fault('must start with a letter, and have at most 63 letters, digits and underscores');
    if (reserved.includes(column.toLowerCase())) throw fault('is one that n8n adds itself: rename it');
    if (lowerCase.indexOf(column.toLowerCase()) < at)
      throw fault('differs from another only in case, which n8n refuses: rename it');
    if (!COLUMN_TYPES.includes(type)) throw fault(`must be one of ${COLUMN_TYPES.join(', ')}`);
  }
}

function locatorOf({ name, listed }: Table): JsonObject {
  return listed
    ? { __rl: true, mode: 'list', value: listed.id, cachedResultName: name, cachedResultUrl: listed.url }
    : { __rl: true, mode: 'name', value: toParameter(name) };
}

function toCell({ name, columns }: Table, column: string, value: unknown): Literal {
  if (!Object.hasOwn(columns, column)) throw new UserError(`the table "${name}" has no column "${column}"`);
  const [given, wanted] = [typeOf(contentOf(value).shape), columns[column]].map((type) =>
    type === 'date' ? 'string' : type,
  );
  if (given && given !== wanted)
    throw new UserError(`the column "${column}" takes a ${columns[column]}, and is given a ${given}`);
  return toParameter(value);
}

function toMapping(table: Table, row: Readonly<Record<string, unknown>>, needsAll: boolean): JsonObject {
  const columns = Object.keys(table.columns);
  // An untyped item lists no fields, and yet has whichever is asked for.
  const isUntypedItem = isBuiltExpression(row) && contentOf(row).shape === 'unknown';
  const given = isUntypedItem ? columns : Object.keys(row);
  const cells = new Map(given.map((column) => [column, toCell(table, column, row[column])]));
  const missing = needsAll && columns.find((column) => !cells.has(column));
  if (missing) throw new UserError(`the column "${missing}" is missing: give it a value, or null`);
  return {
    mappingMode: 'defineBelow',
    value: Object.fromEntries(cells),
    matchingColumns: [],
    schema: columns.map((id) => ({
      id,
      displayName: id,
      required: false,
      defaultMatch: false,
      display: true,
      type: table.columns[id] === 'date' ? 'dateTime' : table.columns[id],
      readOnly: false,
      removed: !cells.has(id),
    })),
    attemptToConvertTypes: false,
    convertFieldsToString: false,
  };
}

function toFilters(
  table: Table,
  operation: RowOperation['operation'],
  where: Readonly<Record<string, unknown>>,
): JsonObject {
  const conditions = Object.entries(where).flatMap(([keyName, wanted]) => {
    const isNegated = isData(wanted);
    if (isNegated && onlyTests(operation))
      throw new UserError(`n8n's ${operation} would read \`not\` as "equals": use get, and test its result`);
    if (isNegated) checkKeys(wanted, ['not'], `its test of "${keyName}" has no key`);
    const values = isNegated ? [(wanted as { not: unknown }).not].flat() : [wanted];
    const condition = isNegated ? 'neq' : undefined;
    return values.map((value) => ({ keyName, condition, keyValue: toCell(table, keyName, value) }));
  });
  if (conditions.length === 0) throw new UserError('it names no column to choose rows by');
  // n8n joins conditions with OR unless told otherwise.
  return { matchType: 'allConditions', filters: { conditions } };
}
