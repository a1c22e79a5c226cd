import { words } from '../common/words.ts';
import type { Span } from '../export/location.ts';
import { segmentsOf } from './segments.ts';

const MILDEST_FIRST = ['read', 'add', 'overwrite', 'delete', 'unknown'] as const;

export type SqlEffect = (typeof MILDEST_FIRST)[number];
export type SqlDialect = 'postgres' | 'mysql' | 'other';

/** One pair of double braces, with the braces. A quoted name counts as a string. */
export interface SqlHole extends Span {
  readonly within: 'string' | 'comment' | 'code';
}

export interface Sql {
  /** The worst of its statements, as they are written. A value that fills a hole can add any other. */
  readonly effect: SqlEffect;
  readonly holes: readonly SqlHole[];
}

interface Token extends Span {
  readonly within: SqlHole['within'];
  readonly text: string;
}

const lexer = (comments: RegExp, strings: RegExp): RegExp =>
  new RegExp(`(${comments.source})|(${strings.source})|[\\p{L}_][\\p{L}\\d_$]*|\\S`, 'giu');

/** Databases disagree on where a comment or a string ends. MySQL runs what stands in a comment that opens with "!". */
const LEXERS: Record<SqlDialect, RegExp> = {
  postgres: lexer(
    /--[^\r\n]*|\/\*/,
    /e'(?:[^'\\]|\\[^]|'')*'?|'[^']*'?|"[^"]*"?|\$(?<tag>[a-z_]\w*|)\$[^]*?(?:\$\k<tag>\$|$)/,
  ),
  mysql: lexer(
    /(?:#|--(?!\S))[^\n]*|\/\*(?!m?!)[^]*?(?:\*\/|$)/,
    /'(?:[^'\\]|\\[^])*'?|"(?:[^"\\]|\\[^])*"?|`[^`]*`?/,
  ),
  other: lexer(/--[^\r\n]*|\/\*[^]*?(?:\*\/|$)/, /'[^']*'?|"[^"]*"?|`[^`]*`?|\[[\w ]+\]/),
};

/** What a query can do. Without its dialect, the worst of what each would make of it. */
export function readSql(text: string, dialect?: SqlDialect): Sql {
  const spans = segmentsOf(text).map(({ start, end }) => ({
    start: start - 2,
    end: Math.min(end + 2, text.length),
  }));
  // Quotes in a hole belong to its JavaScript. The filler keeps every position.
  const filled = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + '?'.padEnd(end - start, ' '),
  );
  const source = (filled.join('') + text.slice(spans.at(-1)?.end ?? 0)).replace(/^=/, ' ');
  const readings = (dialect ? [LEXERS[dialect]] : Object.values(LEXERS)).map((one) => tokensOf(source, one));
  let at = 0;
  const holes = spans.map((span) => {
    while (readings[0]![at]!.end <= span.start) at++;
    return { ...span, within: readings[0]![at]!.within };
  });
  return { effect: worstOf(readings.flatMap(statementsOf).map(effectOf)), holes };
}

function worstOf(effects: readonly SqlEffect[]): SqlEffect {
  return MILDEST_FIRST.findLast((effect) => effects.includes(effect)) ?? 'unknown';
}

function tokensOf(source: string, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const [text, comment, string] = match;
    if (comment === '/*') pattern.lastIndex = nestedCommentEnd(source, match.index);
    const within = comment ? 'comment' : string ? 'string' : 'code';
    tokens.push({ within, text: text.toLowerCase(), start: match.index, end: pattern.lastIndex });
  }
  return tokens;
}

function nestedCommentEnd(source: string, start: number): number {
  let depth = 0;
  for (const { 0: mark, index } of source.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return start + index + 2;
  }
  return source.length;
}

/** The words and signs of each statement. A string keeps its quotes, so that it is never taken for a keyword. */
function statementsOf(tokens: readonly Token[]): string[][] {
  const statements: string[][] = [[]];
  for (const { within, text } of tokens) {
    if (text === ';') statements.push([]);
    else if (within !== 'comment') statements.at(-1)!.push(text);
  }
  return statements.filter((terms) => terms.length > 0);
}

const keywords = (lists: Partial<Record<SqlEffect, string>>): Map<string, SqlEffect> =>
  new Map(
    Object.entries(lists).flatMap(([effect, list]) =>
      [...words(list)].map((word) => [word, effect as SqlEffect] as const),
    ),
  );

/** These count anywhere, since a CTE can write and SQL Server needs no semicolon between statements. */
const ANYWHERE = keywords({
  add: 'create insert into',
  overwrite: 'alter merge update upsert',
  delete: 'delete drop truncate',
  unknown: 'backup call copy dbcc deny exec execute grant kill reconfigure restore revoke shutdown',
});

const AT_START = keywords({
  read: 'begin commit desc describe end explain rollback select show start table values with',
  overwrite: 'replace',
});

/** Keywords and built-in functions. Any other word before a bracket is a function that might do anything. */
const HARMLESS_CALLS =
  words(`abs age all and any array array_agg array_length array_to_string as avg between bool_and bool_or by case cast ceil
  ceiling char char_length coalesce concat concat_ws convert corr count curdate current_date current_timestamp date
  date_add date_format date_part date_sub date_trunc dateadd datediff day decimal dense_rank distinct else except exists
  extract filter first_value floor format from getdate greatest group group_concat having if ifnull ilike in initcap
  intersect interval isnull join json_agg json_build_object json_extract json_object json_object_agg jsonb_agg
  jsonb_array_elements jsonb_build_object lag last_value lateral lead least left len length like lower lpad ltrim max
  min mod month not now nullif numeric nvl on or over percentile_cont position power rand random rank regexp_replace
  replace right round row_number row_to_json rpad rtrim select split_part sqrt stddev string_agg substr substring sum
  then to_char to_date to_json to_jsonb to_timestamp to_tsquery to_tsvector top trim trunc union unnest upper using
  values varchar when where year array_position date_diff date_bin datetime dayofweek hour instr
  json_array_length jsonb_array_length locate md5 minute ntile percentile_disc quarter regexp_matches second starts_with
  str_to_date strftime strpos timestamp timestamp_diff timestamp_trunc timestampdiff to_number ts_rank
  unix_timestamp week
  check conflict default gen_random_uuid key materialized nvarchar unique uuid`);

/** A name after one of these is a table, an alias or a type, and the bracket holds its columns or its size. */
const BEFORE_NAME = new Set(['as', 'insert', 'into', 'recursive', 'references', 'table', 'with', ':']);

/** Pairs of words that change something where neither does alone. */
const PAIRS = new Map<string, SqlEffect>([
  ['for share', 'overwrite'],
  ['key share', 'overwrite'],
  ['share mode', 'overwrite'],
  ['or replace', 'overwrite'],
  ['next value', 'overwrite'],
  ['. nextval', 'overwrite'],
  ['insert overwrite', 'overwrite'],
  ['into outfile', 'unknown'],
  ['into dumpfile', 'unknown'],
]);

function effectOf(terms: readonly string[]): SqlEffect {
  const first = terms.find((word) => word !== '(') ?? '';
  const effects = terms.map((word, at) => {
    const pair = PAIRS.get(`${terms[at - 1]} ${word}`);
    // "ON DELETE CASCADE" declares, and deletes nothing.
    const keyword = terms[at - 1] === 'on' ? undefined : ANYWHERE.get(word);
    return pair ?? keyword ?? (callsUnknown(terms, at) ? 'unknown' : 'read');
  });
  return worstOf([AT_START.get(first) ?? ANYWHERE.get(first) ?? 'unknown', ...effects]);
}

function callsUnknown(terms: readonly string[], at: number): boolean {
  const word = terms[at]!;
  if (terms[at + 1] !== '(' || !/^[\p{L}_"`]|^\[./u.test(word)) return false;
  let start = at;
  while (terms[start - 1] === '.' && start > at - 6) start -= 2;
  const before = terms[start - 1] ?? '';
  const isDeclared = BEFORE_NAME.has(before) || (before === 'exists' && terms[0] === 'create');
  // A function in a schema is the owner's own, whatever its name.
  return !isDeclared && (start < at || !HARMLESS_CALLS.has(word));
}
