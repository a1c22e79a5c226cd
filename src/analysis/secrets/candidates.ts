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
  if (typeof json === 'object' && json !== null)
    gather(json, { key: '', name: '', depth: 0, up: null }, found);
  return found;
}

/** The way to a list or an object. A list passes its name on to its entries. */
interface Place {
  readonly key: string | number;
  readonly name: string;
  readonly depth: number;
  readonly up: Place | null;
}

function gather(holder: Json[] | JsonObject, place: Place, found: Candidate[]): void {
  const { name: outer, depth } = place;
  if (depth > MAX_NESTING) throw new NestingError();
  const keys = Array.isArray(holder) ? undefined : Object.keys(holder);
  // One kind of array for every holder, which V8 then compiles this for once.
  const values = Object.values(holder);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const own = keys?.[index];
    const key = own ?? index;
    if (own && own.length >= SHORTEST_KEY && mayHoldSecret(own))
      found.push({ text: own, isKey: true, name: outer, path: pathTo(place, key), holder });
    if (value && typeof value === 'object') {
      gather(value, { key, name: own ?? outer, depth: depth + 1, up: place }, found);
    } else if (typeof value === 'string' || (typeof value === 'number' && own && value > 999)) {
      const text = String(value);
      const beside = NAMED_BESIDE.get(key);
      const name = (beside ? beside(holder as JsonObject, place) : own) ?? outer;
      if (isWorthReading(text, name))
        found.push({ text, isKey: false, name, path: pathTo(place, key), holder });
    }
  }
}

function isWorthReading(text: string, name: string): boolean {
  const named = kindOfName(name);
  return (
    (named !== null && named !== 'identifier') ||
    mayHoldSecret(text) ||
    name === 'data' ||
    name === 'workflowJson'
  );
}

function pathTo(place: Place, key: string | number): JsonPath {
  const path = [key];
  for (let at = place; at.up; at = at.up) path.push(at.key);
  return path.reverse();
}

/** The keys whose values are named by what stands beside them, as in a list of headers or fields. */
const NAMED_BESIDE = new Map<string | number, (holder: JsonObject, place: Place) => string | undefined>([
  ['value', givenName],
  ['stringValue', givenName],
  ['numberValue', givenName],
  ['fieldValue', givenName],
  // A condition compares a secret with the field that should hold it.
  ['rightValue', ({ leftValue }) => lastWordOf(leftValue)],
  ['value2', ({ value1 }) => lastWordOf(value1)],
]);

function givenName(holder: JsonObject, place: Place): string | undefined {
  const name = holder.name ?? holder.key ?? holder.fieldId ?? holder.fieldName;
  if (typeof name !== 'string') return undefined;
  if (!/^(?:key|token)$/i.test(name)) return name;
  // Google and Trello take their key in a query parameter called `key`. Elsewhere the word has many uses.
  return /query|header/i.test(pathTo(place, '').join()) ? 'api key' : 'some key';
}

function lastWordOf(compared: Json | undefined): string {
  return (typeof compared === 'string' && /(?<![\w-])([\w-]+)\W*$/.exec(compared.slice(-80))?.[1]) || '';
}
