import type { JsonPath } from '../common/json.ts';

/** A range of characters, with `end` just past the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A place in an export: a value, or some characters of a string. */
export interface Location {
  readonly path: JsonPath;
  readonly span?: Span;
}
