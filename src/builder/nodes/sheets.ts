import { js, type Value } from '../expression.ts';
import type { NodeSettings } from '../settings.ts';
import type { Definition } from '../step.ts';
import { anyNode } from './any.ts';

export interface Sheet {
  /** The spreadsheet's id or address. */
  readonly document: string;
  readonly name: string;
}

/** Google refuses a write with a longer cell. */
const LONGEST_CELL = 50_000;
const CUT = ' [cut off]';

function sheetNode({ document, name }: Sheet, parameters: object): Definition {
  return anyNode('googleSheets@4.7', {
    documentId: { mode: document.startsWith('https://') ? 'url' : 'id', value: document },
    sheetName: { mode: 'name', value: name },
    ...parameters,
  });
}

/** Gives every row, or the first that has `value` in `column`, with its `row_number`. */
export function readRowsNode(sheet: Sheet, match?: { column: string; value: Value }): Definition {
  return sheetNode(sheet, {
    filtersUI: match && { values: [{ lookupColumn: match.column, lookupValue: match.value }] },
    options: { returnFirstMatch: match && true },
  });
}

export function upsertRowNode(sheet: Sheet, key: string, row: Readonly<Record<string, Value>>): Definition {
  const cells = Object.entries(row).map(([column, value]) => [
    column,
    js`typeof ${value} === 'string' && ${value}.length > ${LONGEST_CELL} ? ${value}.slice(0, ${LONGEST_CELL - CUT.length}) + ${CUT} : ${value}`,
  ]);
  return sheetNode(sheet, {
    operation: 'appendOrUpdate',
    columns: { mappingMode: 'defineBelow', value: Object.fromEntries(cells), matchingColumns: [key] },
    // By default Sheets reads a text as if it were typed, formulas included, and n8n picks the new row's number itself,
    // which another execution may pick too.
    options: { cellFormat: 'RAW', useAppend: true },
  });
}

/** Empties a row. Deleting it would renumber the rows below, while another execution may be writing to one of them. */
export function clearRowNode(sheet: Sheet, rowNumber: Value<number>): Definition {
  return sheetNode(sheet, { operation: 'clear', clear: 'specificRows', startIndex: rowNumber });
}

export function sheetsLogin(credential: string | undefined): NodeSettings {
  return credential === undefined ? {} : { credentials: { googleSheetsOAuth2Api: credential } };
}
