import type { Expression, Literal } from './expression.ts';
import type { Fields, Shape } from './shape.ts';

/** What comes from a node whose output nobody has declared. Any field of it can be read. */
// oxlint-disable-next-line typescript/no-explicit-any -- no other type lets a path of any depth through
export type Untyped = any;

export type IfUntyped<Type, Then, Otherwise> = 0 extends 1 & Type ? Then : Otherwise;

declare const MISTAKE: unique symbol;

/** No value has this type. It is there so that the compiler prints the sentence. */
export interface Mistake<Sentence extends string> {
  readonly [MISTAKE]: Sentence;
}

/** A node that comes earlier on the route, and the item that it gives. */
export interface Ran<Name extends string = string, Item = never> {
  readonly name: Name;
  readonly reads: (item: Item) => void;
}

export type NewName<Name extends string, Upstream extends Ran> = string extends Upstream['name']
  ? Name
  : Name extends Upstream['name']
    ? Mistake<`Another node is already named '${Name}'`>
    : Name;

export type EarlierName<Name extends string, Upstream extends Ran> = Name extends Upstream['name']
  ? Name
  : Mistake<`No node named '${Name}' runs before this one`>;

/** Any string, with the names of the earlier nodes offered first. */
export type Suggested<Upstream extends Ran> = Upstream['name'] | (string & {});

type ItemOf<Upstream extends Ran, Name> =
  Upstream extends Ran<infer Own, infer Item> ? (Name extends Own ? Item : never) : never;

/** A path into an item. Reading a field makes the path longer, and runs nothing. */
export type Path<Type> = IfUntyped<
  Type,
  Untyped,
  [Type] extends [readonly (infer Element)[]]
    ? Expression<Type> & { readonly [index: number]: Path<Element>; readonly length: Expression<number> }
    : [Type] extends [object]
      ? Expression<Type> & { readonly [Key in keyof Type & string]: Path<Type[Key]> }
      : Expression<Type>
>;

declare const FIELD: unique symbol;

/** Marks a field of the input, so that an If on it narrows the item. */
export interface InputField<Key> {
  readonly [FIELD]: Key;
}

export type Input<Item> = IfUntyped<
  Item,
  Untyped,
  { readonly [Key in keyof Item & string]: Path<Item[Key]> & InputField<Key> }
>;

export type Earlier<Upstream extends Ran> = <Name extends Suggested<Upstream>>(
  name: EarlierName<Name, Upstream>,
) => EarlierItem<ItemOf<Upstream, Name>>;

type EarlierItem<Item> = [CheckerOf<Item>] extends [never]
  ? Path<Item>
  : Path<Item> & { readonly valid: CheckedBy<CheckerOf<Item>> };

/** Runs once, at build time, to record which fields are read. */
export type Reader<Item, Upstream extends Ran, Result> = (item: Input<Item>, $: Earlier<Upstream>) => Result;

export type Given<Item, Upstream extends Ran, Result> = Result | Reader<Item, Upstream, Result>;

/** What any parameter takes in place of a fixed value. */
export type Dynamic<Item, Upstream extends Ran> = Expression | Reader<Item, Upstream, Literal | Expression>;

/** The members of `Item` for which a test can come out as `Outcome`. */
export type Narrowed<Item, Test, Outcome extends boolean> = IfUntyped<
  Test,
  Item,
  Test extends InputField<infer Key extends keyof Item>
    ? Item extends unknown
      ? Outcome extends Item[Key]
        ? Item
        : never
      : never
    : Item
>;

declare const CHECKER: unique symbol;

/** Marks the item of the `validate` node of this name, and the `valid` that is read from it with `$`. */
export interface CheckedBy<Name> {
  readonly [CHECKER]?: Name;
}

type CheckerOf<Type> = IfUntyped<
  Type,
  never,
  typeof CHECKER extends keyof Type ? NonNullable<Type[typeof CHECKER]> : never
>;

/** The name of the `validate` node whose `valid` a test reads. */
export type VerdictIn<Item, Test> = IfUntyped<
  Test,
  never,
  [Test] extends [InputField<'valid'>] ? CheckerOf<Item> : CheckerOf<Test>
>;

/** The earlier nodes as an output sees them, after a test of the verdict of the node named `Checker`. */
export type UpstreamAt<Upstream extends Ran, Checker, Output> = [Checker] extends [never]
  ? Upstream
  : Upstream extends Ran<infer Name, infer Item>
    ? [Checker, Output] extends [CheckerOf<Item>, `${infer Outcome extends boolean}`]
      ? Ran<Name, Narrowed<Item, InputField<'valid'>, Outcome>>
      : Upstream
    : never;

export type Without<Item, Keys extends PropertyKey> = Item extends unknown ? Flat<Omit<Item, Keys>> : never;

export type Flat<Type> = { [Key in keyof Type]: Type[Key] } & {};

declare const SAMPLED: unique symbol;

/** Marks an item whose fields come from n8n's output schemas. A build does not know them, nor what is added to them. */
export interface Sampled {
  readonly [SAMPLED]: true;
}

export type With<Item, Added> = IfUntyped<
  Item,
  Untyped,
  [Extract<Item, Sampled>] extends [never]
    ? Item extends unknown
      ? Flat<Omit<Item, keyof Added> & Added>
      : never
    : Untyped
>;

interface Named {
  string: string;
  number: number;
  boolean: boolean;
  date: string;
  array: Untyped[];
  object: Record<string, Untyped>;
  unknown: Untyped;
  mixed: unknown;
}

/** The type that a shape such as `{ id: 'string' }` describes. */
export type Described<Declared extends Shape> = Declared extends keyof Named
  ? Named[Declared]
  : Declared extends Fields
    ? { -readonly [Key in keyof Declared]: Described<Declared[Key]> }
    : never;
