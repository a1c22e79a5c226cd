// What a value can stand for while a script runs.
import type { ESTree } from 'meriyah';
import type { Span } from '../../export/location.ts';
import { caseOf } from '../values/cases.ts';
import { UNTAINTED } from '../values/taint.ts';
import { ANY, valueOf, type Value } from '../values/value.ts';
import type { Cell } from './memory.ts';
import type { Scope } from './scope.ts';
import type { MissingField, Reference } from './trace.ts';

export type Callable =
  ESTree.FunctionDeclaration | ESTree.FunctionExpression | ESTree.ArrowFunctionExpression;

/** An object or a list that the script can change. */
export interface Mutable {
  readonly is: 'object';
  /** What it was when the script first met it. */
  readonly base: Value;
  /** The fields that the script has touched. */
  slots: Map<string, Cell> | undefined;
  /** What was written under keys that are not known. */
  rest: Cell | undefined;
  isChanged: boolean;
  /** For a list that has been added to, whether that was only ever done once for each of the node's items. */
  growsPerItem: boolean | undefined;
  readonly born: number;
  /** The object in which it was found, and under which key. */
  readonly parent: Mutable | undefined;
  readonly key: string;
  /** For an item's fields and all that is inside them, how the script got the item. */
  readonly reference: Reference | undefined;
  /** It is a list of items, an item, or an item's fields. */
  readonly role: 'items' | 'item' | 'fields' | undefined;
}

export interface Closure {
  readonly is: 'function';
  readonly tree: Callable;
  readonly scope: Scope;
}

/** Something that JavaScript or n8n provides, by its dotted name. */
export interface Global {
  readonly is: 'global';
  readonly name: string;
  readonly span: Span;
}

/** `$input` or `$('Name')`. `$node.Name` is one that has the fields of its item too. */
export interface NodeAccess {
  readonly is: 'node';
  readonly reference: Reference;
  readonly isOwnInput: boolean;
  readonly hasFields?: true;
}

interface Pattern {
  readonly is: 'pattern';
  readonly source: string;
  readonly flags?: string;
}

/** The text of `JSON.stringify(value)`, which `JSON.parse` turns into a copy. */
interface Serialised {
  readonly is: 'json';
  readonly value: Value;
}

/** The `undefined` that a read of a missing field gave. */
interface Missing {
  readonly is: 'missing';
  readonly field: MissingField;
}

/** The result of `typeof value`. */
interface TypeOf {
  readonly is: 'typeof';
  readonly value: Value;
}

/** The result of `list.indexOf(value)`. */
interface IndexOf {
  readonly is: 'index';
  readonly list: Value;
  readonly value: Value;
}

export type Handle =
  Mutable | Closure | Global | NodeAccess | Pattern | Serialised | Missing | TypeOf | IndexOf;

const NO_HANDLES: readonly Handle[] = [];

export function handlesOf(value: Value): readonly Handle[] {
  return (value.handles as readonly Handle[] | undefined) ?? NO_HANDLES;
}

export function handleOf<Is extends Handle['is']>(
  value: Value,
  is: Is,
): Extract<Handle, { is: Is }> | undefined {
  for (const handle of handlesOf(value)) if (handle.is === is) return handle as Extract<Handle, { is: Is }>;
  return undefined;
}

const SOMETHING = [caseOf('object')];

export function standingFor(handle: Handle): Value {
  return valueOf(handle.is === 'global' ? ANY : SOMETHING, UNTAINTED, undefined, false, [handle]);
}

export function withHandle({ cases, taints }: Value, handle: Handle): Value {
  return valueOf(cases, taints, undefined, false, [handle]);
}
