import type { WorkflowNode } from '../../export/workflow.ts';

/** How far a route has vouched for a model's reply. */
export interface Standing {
  readonly check: 'none' | 'failed' | 'passed';
  readonly approved: boolean;
}

/** What a value owes to a model's reply, or to a person's answer. */
export interface Mark extends Standing {
  readonly source: WorkflowNode;
  /**
   * `text` is the reply, `cut` a piece cut out of it, `field` what was parsed from it and `number` a figure from it.
   * `verdict` is the result of a test of its content, and `status` only says whether it came and parsed.
   */
  readonly kind: 'text' | 'cut' | 'field' | 'number' | 'verdict' | 'status' | 'answer';
}

/** A value as far as marks go. A list stands for its elements. Values never change. */
export interface Value {
  /** These hold for every key that `fields` does not list. */
  readonly marks: readonly Mark[];
  readonly fields?: ReadonlyMap<string, Value>;
  /** The code made it up, as with `true` or `'invalid'`, so it can carry the result of a test. */
  readonly own?: boolean;
  /** The constant that it is when a reply fails its check, where the code shows that. */
  readonly failure?: unknown;
  readonly size: number;
}

export const CLEAN: Value = { marks: [], size: 1 };
export const OWN: Value = { marks: [], own: true, size: 1 };

/** Past these caps detail is forgotten, which keeps the work per node constant. */
const MOST_MARKS = 16;
const LARGEST = 400;

export const isOutput = ({ kind }: Mark): boolean => isText(kind) || kind === 'number';
export const isText = (kind: Mark['kind']): boolean => kind === 'text' || kind === 'cut' || kind === 'field';

export function marked(marks: readonly Mark[], own = false): Value {
  if (marks.length === 0) return own ? OWN : CLEAN;
  return { marks, own, size: 1 };
}

export function objectOf(fields: ReadonlyMap<string, Value>, marks: readonly Mark[] = CLEAN.marks): Value {
  let size = 1;
  for (const field of fields.values()) size += field.size;
  return size > LARGEST ? CLEAN : { marks, fields, size };
}

/** An item as code sees it, with its fields under `json`. */
export function asItem(json: Value): Value {
  return objectOf(new Map([['json', json]]));
}

export function failingAs(failure: unknown, value: Value): Value {
  return failure === undefined ? value : { ...value, failure };
}

export function fieldOf(value: Value, key: string): Value {
  return value.fields ? (value.fields.get(key) ?? marked(value.marks)) : value;
}

export function valueAtPath(value: Value, path: readonly string[]): Value {
  return path.reduce((outer, key) => (/^\d+$/.test(key) ? outer : fieldOf(outer, key)), value);
}

export function withField(value: Value, [key, ...rest]: readonly string[], field: Value): Value {
  if (key === undefined) return field;
  const inner = withField(fieldOf(value, key), rest, field);
  return objectOf(new Map(value.fields).set(key, inner), value.marks);
}

/** The object `{ ...base, ...top }`. */
export function spread(base: Value, top: Value): Value {
  return objectOf(new Map([...(base.fields ?? []), ...(top.fields ?? [])]), union(base.marks, top.marks));
}

export function union(a: readonly Mark[], b: readonly Mark[]): readonly Mark[] {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  const added = b.filter((mark) => !a.some((other) => isSame(mark, other)));
  return added.length > 0 ? [...a, ...added].slice(-MOST_MARKS) : a;
}

function isSame(a: Mark, b: Mark): boolean {
  return a.source === b.source && a.kind === b.kind && a.check === b.check && a.approved === b.approved;
}

/** A value that is one or the other. */
export function join(a: Value, b: Value): Value {
  if (a === b || b === CLEAN) return a;
  if (a === CLEAN) return b;
  const marks = union(a.marks, b.marks);
  if (!a.fields && !b.fields)
    return failingAs(b.failure === undefined ? a.failure : b.failure, marked(marks, a.own || b.own));
  if (isConstant(a) || isConstant(b)) return isConstant(a) ? b : a;
  const fields = new Map<string, Value>();
  for (const [key, field] of a.fields ?? []) fields.set(key, join(field, fieldOf(b, key)));
  for (const [key, field] of b.fields ?? [])
    if (!fields.has(key)) fields.set(key, join(fieldOf(a, key), field));
  return objectOf(fields, marks);
}

function isConstant({ own, marks }: Value): boolean {
  return !!own && marks.length === 0;
}

/** The marks anywhere in a value. */
export function marksIn(value: Value): readonly Mark[] {
  let { marks } = value;
  if (value.fields) for (const field of value.fields.values()) marks = union(marks, marksIn(field));
  return marks;
}

/** Changes each part of a value that has no fields, and the marks of those that do. */
export function mapLeaves(value: Value, change: (leaf: Value) => Value): Value {
  if (!value.fields) return change(value);
  const fields = new Map<string, Value>();
  for (const [key, field] of value.fields) fields.set(key, mapLeaves(field, change));
  return objectOf(fields, change(marked(value.marks)).marks);
}

export function mapMarks(value: Value, change: (marks: readonly Mark[]) => readonly Mark[]): Value {
  return mapLeaves(value, ({ marks, failure }) =>
    marks.length > 0 ? failingAs(failure, marked(change(marks))) : CLEAN,
  );
}

/** What asking whether a value is there tests. That a reply came at all says nothing about its content. */
export function testOf({ marks }: Value, ofText?: 'verdict'): readonly Mark[] {
  if (marks.length === 0) return marks;
  const isContent = ({ kind }: Mark): boolean =>
    kind !== 'status' && (!!ofText || kind === 'field' || !isText(kind));
  return becoming('verdict', marks.filter(isContent));
}

/** The marks after a step that turns model output into another kind of value. */
export function becoming(kind: Mark['kind'], marks: readonly Mark[]): readonly Mark[] {
  return marks.length > 0 ? marks.map((mark) => (isOutput(mark) ? { ...mark, kind } : mark)) : marks;
}
