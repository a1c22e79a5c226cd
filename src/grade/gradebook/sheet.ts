// A CSV file as a platform or a spreadsheet saved it. Cells are kept exactly, since they go back to where they came from.
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { UserError } from '../../common/user-error.ts';

export type Row = readonly string[];

export interface Sheet {
  /** For messages. */
  readonly path: string;
  /** Without the empty ones. */
  readonly rows: readonly Row[];
  readonly delimiter: string;
  /** Excel's plain "CSV" is in the computer's own code page, which the file does not name. */
  readonly encoding: 'utf-8' | 'marked' | 'code page';
}

const PARSING = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_records_with_empty_values: true,
};

export function readSheet(path: string, bytes: Uint8Array): Sheet {
  const encoding = getBOMEncoding(bytes) ? 'marked' : isUtf8(bytes) ? 'utf-8' : 'code page';
  const whole = legacyHookDecode(bytes, encoding === 'code page' ? 'windows-1252' : 'utf-8');
  if (whole.includes('\0'))
    throw new UserError(`${path} is not a CSV file: in your spreadsheet, save it as "CSV UTF-8"`);
  const text = whole.replace(/^sep=.[\r\n]+/, '');
  const delimiter = delimiterOf(text);
  try {
    return { path, rows: parse(text, { ...PARSING, delimiter }), delimiter, encoding };
  } catch (error) {
    throw new UserError(`cannot read ${path} as CSV: ${(error as Error).message}`);
  }
}

/** Headings hold no dates or decimal commas, so the line with the most cells that have no digit tells best. */
function delimiterOf(text: string): string {
  const lines = text
    .slice(0, 100_000)
    .replace(/"[^"]*"/g, 'x')
    .split(/[\r\n]+/, 10);
  const most = (delimiter: string): number =>
    Math.max(...lines.map((line) => line.split(delimiter).filter((cell) => /^\D+$/.test(cell)).length));
  return [',', ';', '\t', '|'].sort((a, b) => most(b) - most(a))[0]!;
}

/** The rows from the headings on, all of one width, as importers demand. Columns that hold nothing at all are left out. */
export function tableFrom({ path, rows }: Sheet, headings: number): string[][] {
  const table = rows.slice(headings);
  const width = table[0]!.length;
  const long = table.find((row) => row.slice(width).some(Boolean));
  if (long)
    throw new UserError(
      `in ${path}, the row "${long.slice(0, 2).join(' ')}" has more cells than the headings`,
    );
  const used = [...table[0]!.keys()].filter((column) => table.some((row) => row[column]));
  return table.map((row) => used.map((column) => row[column] ?? ''));
}

export function csvOf(rows: readonly Row[], options: { delimiter: string; bom: boolean }): string {
  return stringify([...rows], { ...options, record_delimiter: 'windows', quoted_match: /[\r\n]/ });
}

/** `7.5`, `7,5` or `1,000.00`. As in Canvas, the last point or comma is the decimal one. */
export function numberIn(cell: string): number | undefined {
  const [, whole, decimals = ''] =
    /^(-?[\d.,]*?\d)(?:[.,](\d+))?$/.exec(cell.replace(/\s/g, '').slice(0, 30)) ?? [];
  return whole === undefined ? undefined : Number(`${whole.replace(/[.,]/g, '')}.${decimals}`);
}

/** A heading as it is compared, whatever its case and spacing. */
export function plain(heading: string): string {
  return heading.trim().replace(/\s+/g, ' ').toLowerCase();
}
