// YAML text as a value that fits a schema, and the way back from a place in the value to its line.
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import type { z } from 'zod';
import { MAX_NESTING, NestingError, valueAt, type Json, type JsonPath } from '../common/json.ts';
import { likelyMeant } from '../common/likely.ts';
import { UserError } from '../common/user-error.ts';
import type { Position } from '../export/locate.ts';

/** Something wrong in the file, and where in its value. */
export interface Mistake {
  readonly path: JsonPath;
  readonly message: string;
}

export interface Source<T> {
  readonly name: string;
  readonly value: T;
  /** Of the key or entry, or of the nearest one around it that is written. */
  readonly positionOf: (path: JsonPath) => Position;
}

const MOST_MISTAKES = 20;

/** YAML's aliases can repeat a value, and repeat the repetition. */
const MOST_VALUES = 2_000_000;

export function readSource<T>(name: string, text: string, schema: z.ZodType<T>): Source<T> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    schema: 'core',
    stringKeys: true,
    resolveKnownTags: false,
  });
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const refuse = (offset: number, message: string): never => {
    const { line, column } = positionAt(offset);
    throw new UserError(`${name}:${line}:${column}: ${message}`);
  };
  const [flaw] = [...document.errors, ...document.warnings];
  if (flaw && text.trimStart().startsWith('```'))
    refuse(0, 'it starts with a Markdown fence: delete the ``` lines around the YAML');
  const hardSpace = flaw ? text.search(/(?<=^|[: ])\u00A0/m) : -1;
  if (hardSpace >= 0)
    refuse(hardSpace, 'this is a no-break space, as copied from a web page: type a plain one');
  if (flaw) refuse(flaw.pos[0], YAML_ADVICE[flaw.code] ?? `this is not valid YAML: ${flaw.message}`);
  keepSpellings(document);

  const source = { name, positionOf: (path: JsonPath) => positionAt(offsetOf(document, path)) };
  let json: Json;
  try {
    json = document.toJS({ maxAliasCount: -1 }) as Json;
    refuseExcess(json);
  } catch (error) {
    return refuse(0, `cannot read the file: ${(error as Error).message}`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return { ...source, value: parsed.data };
  throw refusal(
    source,
    parsed.error.issues.flatMap((issue) => mistakesIn(issue, json, schema)),
  );
}

const IN_QUOTES = 'this is not valid YAML: check the indentation, and put text that holds ": " in quotes';
const YAML_ADVICE: Readonly<Record<string, string>> = {
  BLOCK_AS_IMPLICIT_KEY: IN_QUOTES,
  MULTIPLE_DOCS: 'a second YAML document starts here: put it in a file of its own',
  DUPLICATE_KEY: 'this key is given twice',
  NON_STRING_KEY: 'a key must be text: put a value that starts with { or [ in quotes',
};

/** YAML reads the postcode 01234, the phone number +4930123 and a long id as numbers, which would change them. */
function keepSpellings(document: Document): void {
  visit(document, {
    Scalar(_, scalar) {
      const { value, source = '' } = scalar;
      if (typeof value !== 'number') return;
      const isLong = /^-?\d+$/.test(source) && !Number.isSafeInteger(value);
      if (isLong || !Number.isFinite(value) || /^\+|^0[\dxo]/.test(source)) scalar.value = source;
    },
  });
}

function refuseExcess(json: Json): void {
  let values = 0;
  const walk = (value: Json, depth: number): void => {
    if (++values > MOST_VALUES) throw new Error(`it holds more than ${MOST_VALUES} values`);
    if (depth > MAX_NESTING) throw new NestingError();
    if (typeof value === 'object' && value) for (const inner of Object.values(value)) walk(inner!, depth + 1);
  };
  walk(json, 0);
}

export function refusal(source: Omit<Source<unknown>, 'value'>, mistakes: readonly Mistake[]): UserError {
  const lines = mistakes
    .map(({ path, message }) => ({ ...source.positionOf(path), message }))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map(({ line, column, message }) => `${source.name}:${line}:${column}: ${message}`);
  const distinct = [...new Set(lines)];
  const more = distinct.length > MOST_MISTAKES ? [`and ${distinct.length - MOST_MISTAKES} more`] : [];
  return new UserError([...distinct.slice(0, MOST_MISTAKES), ...more].join('\n'));
}

/** Completes "there is no node "X"". */
export function choices(wrong: string, names: readonly string[]): string {
  const likely = likelyMeant(wrong, names);
  if (likely !== undefined) return `: did you mean "${likely}"?`;
  return names.length > 0 && names.length <= 15
    ? `: choose from ${names.map((name) => `"${name}"`).join(', ')}`
    : '';
}

function offsetOf(document: Document, path: JsonPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    const written: unknown = isSeq(node) ? node.items[key as number] : pair?.key;
    if (!isNode(written)) break;
    offset = written.range![0];
    node = pair ? pair.value : written;
  }
  return offset;
}

const KINDS: Readonly<Record<string, string>> = {
  array: 'a list, such as [one, two]',
  object: 'keys with values',
  record: 'keys with values',
  string: 'text: put it in quotes',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

function mistakesIn(issue: z.core.$ZodIssue, json: Json, schema: z.ZodType): Mistake[] {
  const path = issue.path as JsonPath;
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(schema, path);
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `there is no key "${key}" here${choices(key, known)}`,
    }));
  }
  const last = path.at(-1);
  const subject =
    last === undefined
      ? 'the file'
      : typeof last === 'number'
        ? `entry ${last + 1} of "${path.at(-2)}"`
        : `"${last}"`;
  const isMissing = last !== undefined && valueAt(json, path) === undefined;
  return [{ path, message: `${subject} ${isMissing ? 'is missing' : demandOf(issue)}` }];
}

function demandOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
  if (issue.code === 'too_small' && issue.origin !== 'number') return 'is empty';
  return issue.code === 'invalid_union' ? issue.message : `is wrong: ${issue.message}`;
}

/** The keys that the schema allows at a place. */
function keysAt(schema: z.core.$ZodType, path: JsonPath): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [key, ...rest] = path;
  if (def.type === 'optional') return keysAt(def.innerType, path);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === 'array') return keysAt(def.element, rest);
  if (def.type === 'record') return keysAt(def.valueType, rest);
  if (def.type !== 'object') return [];
  return key === undefined ? Object.keys(def.shape) : keysAt(def.shape[key]!, rest);
}
