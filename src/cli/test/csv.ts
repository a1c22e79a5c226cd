import { parse, type Info } from 'csv-parse/sync';
import { UserError } from '../../common/user-error.ts';
import type { Example } from '../../scenario/examples.ts';

const DELIMITERS = [',', ';', '\t'];

/** The rows of a CSV file, as a spreadsheet saves it in any country. The first row names the columns. */
export function examplesIn(name: string, text: string): Example[] {
  const [header, ...rows] = recordsIn(name, text);
  if (!header || rows.length === 0)
    throw new UserError(`${name} needs a row of column names, and then a row for each example`);
  const columns = header.record.map((column) => column.trim());
  const twice = columns.find((column, at) => column !== '' && columns.indexOf(column) < at);
  if (twice) throw new UserError(`${name} has two columns called "${twice}"`);
  return rows.map(({ record, info }) => {
    const place = `${name}:${info.lines - record.join('').split('\n').length + 1}`;
    if (record.slice(columns.length).some(Boolean))
      throw new UserError(
        `${place} has more cells than there are column names: put text with a comma in quotes, and the names in the first row`,
      );
    return { place, cells: Object.fromEntries(columns.map((column, at) => [column, record[at] ?? ''])) };
  });
}

function recordsIn(name: string, whole: string): { record: string[]; info: Info }[] {
  // Excel's own first line, which names the delimiter, is blanked so that lines keep their numbers.
  const text = whole.replace(/\r\n?/g, '\n').replace(/^sep=.$/m, '');
  const options = {
    relax_column_count: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    relax_quotes: true,
    trim: true,
  };
  const names = /^.*\w.*$/m.exec(text.replace(/"[^"]*"/g, 'x'))?.[0] ?? '';
  const [delimiter] = DELIMITERS.toSorted((a, b) => names.split(b).length - names.split(a).length);
  try {
    return parse(text, { ...options, delimiter, info: true }) as never;
  } catch (error) {
    throw new UserError(`cannot read ${name} as CSV: ${(error as Error).message}`);
  }
}
