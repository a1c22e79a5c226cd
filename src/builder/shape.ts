import { UserError } from '../common/user-error.ts';

export type FieldType = 'string' | 'number' | 'boolean' | 'date' | 'array' | 'object';

/**
 * What a build knows of a value, since types are gone by then and Edit Fields must state each field's type.
 * `unknown` may have any field. `mixed` differs between the routes that lead here.
 */
export type Shape = FieldType | 'unknown' | 'mixed' | Fields;

export const WHY_MISSING: unique symbol = Symbol('why a field is missing');

export const SAMPLED: unique symbol = Symbol('from a sample');

export interface Fields {
  /** The compiler knows these fields from n8n's output schemas, and a build does not. Only `import` has such a shape. */
  readonly [SAMPLED]?: true;
  /** A sentence for the error when another field is read. */
  readonly [WHY_MISSING]?: string;
  readonly [name: string]: Shape;
}

export function typeOf(shape: Shape): FieldType | undefined {
  if (typeof shape === 'object') return 'object';
  return shape === 'unknown' || shape === 'mixed' ? undefined : shape;
}

/** Undefined where the value has no such field. */
export function fieldOf(shape: Shape, key: string): Shape | undefined {
  if (typeof shape === 'object') return Object.hasOwn(shape, key) ? shape[key] : undefined;
  if (shape === 'array' && key === 'length') return 'number';
  if (shape === 'array') return /^\d+$/.test(key) ? 'unknown' : undefined;
  return shape === 'unknown' || shape === 'object' ? 'unknown' : undefined;
}

export function requireField(shape: Shape, key: string, owner: string): Shape {
  const field = fieldOf(shape, key);
  if (field) return field;
  const known = typeof shape === 'object' ? Object.keys(shape).join(', ') : '';
  const why = typeof shape === 'object' && shape[WHY_MISSING];
  throw new UserError(
    `${owner} has no field "${key}"${known && `: it has ${known}`}${why ? `. ${why}` : ''}`,
  );
}

export function withFields(shape: Shape, added: Fields): Shape {
  return typeof shape === 'object' && !shape[SAMPLED] ? { ...shape, ...added } : 'unknown';
}

/** What holds whichever route an item came by. */
export function commonShape(shapes: readonly Shape[]): Shape {
  const [first] = shapes;
  if (!first || shapes.includes('unknown')) return 'unknown';
  if (shapes.every((shape) => shape === first)) return first;
  if (!shapes.every((shape) => typeof shape === 'object')) return 'mixed';
  const shared = Object.keys(first).filter((key) => shapes.every((shape) => Object.hasOwn(shape, key)));
  const common = Object.fromEntries(
    shared.map((key) => [key, commonShape(shapes.map((shape) => shape[key]!))]),
  );
  return shapes.some((shape) => shape[SAMPLED]) ? { ...common, [SAMPLED]: true } : common;
}
