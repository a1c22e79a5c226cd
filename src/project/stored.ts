import type { ErrorObject } from 'ajv';
import { valueAt, type Json, type JsonPath } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { locate } from '../export/locate.ts';
import { TEXT_FORMS } from '../lint/config.ts';
import { jsonIn, placeText, readText, writeWhole } from './files.ts';

/** A schema as the build compiles it. */
type Validator = ((json: Json) => boolean) & { errors?: ErrorObject[] | null };

const NEWEST_VERSION = 1;
const MOST_MISTAKES = 10;

/** Reads one of the project's own JSON files. */
export function readJson(path: string): { text: string; json: Json } {
  const text = readText(path);
  return { text, json: jsonIn(path, text) };
}

/** Reads a config or a baseline. An error names each mistake, at its line. */
export function readStored(path: string, validate: Validator): unknown {
  const { text, json } = readJson(path);
  const version = valueAt(json, ['version']);
  if (typeof version === 'number' && version > NEWEST_VERSION)
    throw new UserError(`${path} is in version ${version} of its format, which needs a newer flowlatch`);
  if (validate(json)) return json;

  const mistakes = validate.errors!.flatMap((error) => toMistake(json, error) ?? []).slice(0, MOST_MISTAKES);
  const spans = locate(text, 0, mistakes);
  const lines = mistakes.map(({ what }, at) => `${placeText(path, text, spans[at]!.start)}: ${what}`);
  throw new UserError(lines.join('\n'));
}

/** Writes a file that holds one list. A line for each entry, in a fixed order, keeps diffs and merges small. */
export function writeList(path: string, key: string, entries: readonly string[]): void {
  const lines = entries.map((entry) => `\n    ${entry}`);
  writeWhole(path, `{\n  "version": 1,\n  "${key}": [${lines.join(',')}\n  ]\n}\n`);
}

function toMistake(json: Json, error: ErrorObject): { path: JsonPath; what: string } | undefined {
  const { keyword, params, instancePath } = error;
  const holder = pathOf(json, instancePath);
  const subject = holder.length > 0 ? `"${holder.join('.')}"` : 'the file';
  if (keyword === 'required') return { path: holder, what: `${subject} needs "${params.missingProperty}"` };
  if (keyword === 'additionalProperties' || keyword === 'propertyNames') {
    const key = (params.additionalProperty ?? params.propertyName) as string;
    return { path: [...holder, key], what: `${subject} has an unknown key, "${key}"${keyAdvice(holder)}` };
  }
  const value = valueAt(json, holder);
  // The same key's `propertyNames` error follows, and names it.
  if (typeof value === 'object' && (keyword === 'enum' || keyword === 'pattern')) return undefined;
  // A key may have been written in place of its variable's name.
  const written =
    typeof value === 'object' || holder.at(-1) === 'keyVariable' ? '' : ` is ${JSON.stringify(value)}, but`;
  return { path: holder, what: `${subject}${written} must be ${expectation(error)}` };
}

function keyAdvice(holder: JsonPath): string {
  if (holder.at(-1) === 'rules') return ': `flowlatch rules` lists the ids';
  return holder.at(-1) === 'operations' ? `: it must be ${TEXT_FORMS.nodeType.expected}` : '';
}

const TYPES: Record<string, string> = {
  array: 'a list in [ ]',
  object: 'an object in { }',
  string: 'text in quotes',
};

function expectation({ keyword, params }: ErrorObject): string {
  if (keyword === 'enum') return `one of ${(params.allowedValues as string[]).join(', ')}`;
  if (keyword === 'const') return `${params.allowedValue}`;
  if (keyword === 'type') return TYPES[params.type as string] ?? `a ${params.type}`;
  const form = Object.values(TEXT_FORMS).find(({ pattern }) => pattern.source === params.pattern);
  return (form ?? TEXT_FORMS.filled).expected;
}

/** Turns a JSON pointer into a path, in which only the steps into a list are numbers. */
function pathOf(json: Json, pointer: string): JsonPath {
  const path: (string | number)[] = [];
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(valueAt(json, path)) ? Number(key) : key);
  }
  return path;
}
