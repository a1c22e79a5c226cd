// The one pass over an export's JSON. It only sets aside what may hold a secret: with the search itself in this loop,
// V8 spends longer compiling the loop than running it.

import { MAX_NESTING, NestingError, type Json, type JsonObject, type JsonPath } from '../../common/json.ts';
import { mayHoldSecret } from './detect.ts';
import { kindOfName } from './names.ts';

/** A value, or the key of one. */
export interface Candidate {
  readonly text: string;
  readonly isKey: boolean;
  /** What the text is called. For a key, that is what its object is called. */
  readonly name: string;
  readonly path: JsonPath;
  readonly holder: object;
}

const SHORTEST_KEY = 16;

export function candidatesIn(json: Json): Candidate[] {
  const found: Candidate[] = [];
  if (typeof json === 'object' && json !== null) gather(json, '', [], found);
  return found;
}

function gather(
  holder: Json[] | JsonObject,
  outer: string,
  path: (string | number)[],
  found: Candidate[],
): void {
  const depth = path.length;
  if (depth > MAX_NESTING) throw new NestingError();
  if (Array.isArray(holder)) {
    for (let index = 0; index < holder.length; index++) {
      const value = holder[index];
      if (typeof value === 'number' || !value) continue;
      path[depth] = index;
      if (typeof value === 'object') gather(value, outer, path, found);
      else found.push({ text: String(value), isKey: false, name: outer, path: path.slice(), holder });
    }
  } else {
    for (const key in holder) {
      const value = holder[key];
      path[depth] = key;
      if (key.length >= SHORTEST_KEY && mayHoldSecret(key))
        found.push({ text: key, isKey: true, name: outer, path: path.slice(), holder });
      if (typeof value === 'object') {
        if (value !== null) gather(value, key, path, found);
      } else if (typeof value === 'string' || (typeof value === 'number' && value > 999)) {
        const text = `${value}`;
        const name = nameOf(key, holder, outer, path);
        if (
          (kindOfName(name) ?? 'identifier') !== 'identifier' ||
          mayHoldSecret(text) ||
          holdsJson(key, holder)
        )
          found.push({ text, isKey: false, name, path: path.slice(), holder });
      }
    }
  }
  if (path.length > depth) path.pop();
}

/** What a value is called: its key, or the `name` beside it in a list of headers or fields. */
function nameOf(key: string, holder: JsonObject, outer: string, path: JsonPath): string {
  switch (key) {
    case 'value':
    case 'stringValue':
    case 'numberValue':
    case 'fieldValue':
      return givenName(holder.name ?? holder.key ?? holder.fieldId ?? holder.fieldName, path) ?? outer;
    // A condition compares a secret with the field that should hold it.
    case 'rightValue':
      return lastWordOf(holder.leftValue);
    case 'value2':
      return lastWordOf(holder.value1);
    default:
      return key;
  }
}

function givenName(name: Json | undefined, path: JsonPath): string | undefined {
  if (typeof name !== 'string') return undefined;
  if (!/^(?:key|token)$/i.test(name)) return name;
  // Google and Trello take their key in a query parameter called `key`. Elsewhere the word has many uses.
  return /query|header/i.test(path.join()) ? 'api key' : 'some key';
}

function lastWordOf(compared: Json | undefined): string {
  return (typeof compared === 'string' && /(?<![\w-])([\w-]+)\W*$/.exec(compared.slice(-80))?.[1]) || '';
}

/** The strings that n8n itself fills with JSON: an execution's run data, and an inline sub-workflow. */
export function holdsJson(key: unknown, holder: object): boolean {
  return key === 'workflowJson' || (key === 'data' && 'workflowData' in holder);
}
