const COMMENT_OR_STRING = /--.*|\/\*(?!!)[^]*?(?:\*\/|$)|'(?:[^'\\]|\\[^'\\])*'|"[^"\\]*"|`[^`]*`/g;
const STARTS_A_READ = /^[\s(]*(?:select|with|show|describe|values|table)\b/i;
const WRITES =
  /\b(?:insert|update|delete|merge|into|drop|alter|create|truncate|grant|revoke|call|exec|execute|copy|shutdown)\b|\\/i;

/** Keywords and built-in functions. Any other word before a bracket is a function that might do anything. */
const HARMLESS_CALLS = new Set(
  `abs age all and any array array_agg array_length array_to_string as avg between bool_and bool_or by case cast ceil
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
  unix_timestamp week`.split(/\s+/),
);

/** Whether a query is certain only to read. One with `{{ }}` in it is not: the value can hold any SQL. */
export function onlyReads(query: string): boolean {
  if (query.includes('{{')) return false;
  const code = query
    .replace(/^=/, '')
    .replace(COMMENT_OR_STRING, (token) => (/^["`]/.test(token) ? 'quoted' : ' '));
  const statements = code.split(';').filter((statement) => statement.trim());
  const calls = [...code.matchAll(/\b(\w+)\s*\(/g)].map((match) => match[1]!.toLowerCase());
  return (
    statements.length > 0 &&
    statements.every((statement) => STARTS_A_READ.test(statement)) &&
    !WRITES.test(code) &&
    calls.every((name) => HARMLESS_CALLS.has(name))
  );
}
