import type { JsonPath } from '../../common/json.ts';

/** Every field that an item can have. Undefined where that is not fully known. */
export type Shape = ReadonlyMap<string, Field> | undefined;

export interface Field {
  /** Absent where it is not known, or differs by route. */
  readonly type?: 'string' | 'number' | 'boolean' | 'array' | 'object';
  /** The fields of an object. */
  readonly inside?: Shape;
  /** Some items arrive without it. */
  readonly sometimes?: boolean;
}

/** Each node copies its input's shape, so these caps keep a long chain linear. */
const MOST_FIELDS = 300;
const DEEPEST = 3;

export const NO_FIELDS: Shape = new Map();

/** Fields of which only the names are known. */
export function named(names: readonly string[], field: Field = {}): Shape {
  return new Map(names.map((name) => [name, field]));
}

/** An item with the fields of both, where `top` wins. */
export function overlaid(base: Shape, top: Shape): Shape {
  if (!base || !top || base.size + top.size > MOST_FIELDS) return undefined;
  if (base.size === 0) return top;
  const fields = new Map(base);
  for (const [name, field] of top) {
    // Edit Fields writes `a.b` into the `a` that arrives, so what is inside is no longer known.
    fields.set(name, base.has(name) && (field.inside || field.sometimes) ? {} : field);
  }
  return fields;
}

/** An item that has one shape or the other. */
export function either(a: Shape, b: Shape, depth = 0): Shape {
  if (a === b) return a;
  if (!a || !b || depth > DEEPEST || a.size + b.size > 2 * MOST_FIELDS) return undefined;
  const fields = new Map<string, Field>();
  for (const [name, one] of a) {
    const other = b.get(name);
    fields.set(name, {
      type: !other || one.type === other.type ? one.type : undefined,
      inside: other ? either(one.inside, other.inside, depth + 1) : one.inside,
      sometimes: !other || one.sometimes || other.sometimes,
    });
  }
  for (const [name, field] of b) if (!a.has(name)) fields.set(name, { ...field, sometimes: true });
  return fields;
}

export function anyOf(shapes: readonly Shape[]): Shape {
  return shapes.length > 0 ? shapes.reduce((a, b) => either(a, b)) : undefined;
}

/** The first key of a path that is certain not to be there. */
export interface Gap {
  /** Its index in the path. */
  readonly at: number;
  /** The names that are there instead. Undefined where the path has run into plain text. */
  readonly known: readonly string[] | undefined;
}

export function gapIn(shape: Shape, path: JsonPath): Gap | undefined {
  let fields = shape;
  for (let at = 0; fields && at < path.length; at++) {
    const field = fields.get(String(path[at]));
    if (!field) return { at, known: [...fields.keys()] };
    const next = path[at + 1];
    if (field.type === 'string' && typeof next === 'string' && next !== 'length')
      return { at: at + 1, known: undefined };
    fields = field.inside;
  }
  return undefined;
}
