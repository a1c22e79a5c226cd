import type { ESTree } from 'meriyah';
import { words } from '../../common/words.ts';
import type { Value } from '../values/value.ts';
import type { Machine } from './machine.ts';

/** A call whose target and arguments have been evaluated. */
export interface Call {
  readonly machine: Machine;
  readonly tree: ESTree.CallExpression | ESTree.NewExpression;
  /** What a method is called on, or else the function. */
  readonly target: Value;
  /** Of the method. */
  readonly name: string;
  readonly args: readonly Value[];
}

/** What one of JavaScript's or n8n's functions gives. */
export type Method = (call: Call) => Value;

/** A table by name, in which the names that share a method are written together. */
export function methods(table: Record<string, Method>): ReadonlyMap<string, Method> {
  return new Map(
    Object.entries(table).flatMap(([names, method]) => [...words(names)].map((name) => [name, method])),
  );
}
