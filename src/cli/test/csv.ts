import { parse, type Info } from 'csv-parse/sync';
import { UserError } from '../../common/user-error.ts';
import type { Example } from '../../scenario/examples.ts';

const DELIMITERS = [',', ';', '\t'];

/** How far down the column names are looked for, below a title. */
const TOP_LINES = 20;

const plain = (name: string): string => name.toLowerCase().replace(/[\s"_-]/g, '');

/** The rows of a CSV file, as a spreadsheet saves it in any country. The `wanted` columns tell which row has the names. */
export function examplesIn(name: string, whole: string, wanted: readonly string[]): Example[] {
  // Rows copied from a chat end with a Markdown fence, which is no example.
  const text = whole.replace(/\r\n?/g, '\n').replace(/\n```\s*$/, '');
  const spellings = new Map(wanted.map((column) => [plain(column), column]));
  const [header, ...rows] = recordsIn(name, text, headerIn(text, spellings));
  if (!header || rows.length === 0)
    throw new UserError(`${name} needs a row of column names, and then a row for each example`);
  const columns = header.record.map((column) =>
    wanted.includes(column) ? column : (spellings.get(plain(column)) ?? column),
  );
  const twice = columns.find((column, at) => wanted.includes(column) && columns.indexOf(column) < at);
  if (twice) throw new UserError(`${name} has two columns called "${twice}"`);
  return rows.map(({ record, info }) => {
    const place = `${name}:${info.lines - record.join('').split('\n').length + 1}`;
    if (record.slice(columns.length).some(Boolean))
      throw new UserError(
        `${place} has more cells than there are column names: put text with a comma in quotes`,
      );
    return { place, cells: Object.fromEntries(columns.map((column, at) => [column, record[at] ?? ''])) };
  });
}

interface Header {
  readonly line: number;
  readonly delimiter: string;
}

/** The first line and delimiter that give the most of the wanted names. */
function headerIn(text: string, wanted: ReadonlyMap<string, string>): Header {
  const readings = text.split('\n', TOP_LINES).flatMap((row, at) =>
    DELIMITERS.map((delimiter) => {
      const found = new Set(
        row
          .split(delimiter)
          .map(plain)
          .filter((cell) => wanted.has(cell)),
      );
      return { line: at + 1, delimiter, found: found.size };
    }),
  );
  return readings.reduce((best, reading) => (reading.found > best.found ? reading : best));
}

function recordsIn(
  name: string,
  text: string,
  { line, delimiter }: Header,
): { record: string[]; info: Info }[] {
  const tolerance = {
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    trim: true,
  };
  try {
    return parse(text, { ...tolerance, delimiter, from_line: line, info: true }) as never;
  } catch (error) {
    throw new UserError(`cannot read ${name} as CSV: ${(error as Error).message}`);
  }
}
