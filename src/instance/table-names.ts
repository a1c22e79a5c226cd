// The names that n8n takes for a Data Table and its columns, from its `data-table.schema.ts`.
import { SYSTEM_COLUMNS } from '../nodes/tables.ts';

const LONGEST_TABLE_NAME = 128;
const COLUMN_NAME = /^[a-z]\w{0,62}$/i;
const RESERVED = new Set([...SYSTEM_COLUMNS, 'dryRunState'].map((name) => name.toLowerCase()));

export function tableNameFault(name: string): string | undefined {
  const fits = name.length > 0 && name.length <= LONGEST_TABLE_NAME;
  return fits ? undefined : `a table's name has 1 to ${LONGEST_TABLE_NAME} characters`;
}

/** `before` are the columns that the table has by the time that this one is added. */
export function columnNameFault(name: string, before: readonly string[]): string | undefined {
  if (!COLUMN_NAME.test(name))
    return "a column's name starts with a letter, and has at most 63 of A to Z, a to z, digits and _";
  if (RESERVED.has(name.toLowerCase())) return 'n8n keeps that name for itself, in upper or lower case';
  const other = before.find((other) => other.toLowerCase() === name.toLowerCase());
  return other && `it differs from "${other}" only in case`;
}
