import { fact } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import { isObject, own, valueAt, type Json, type JsonObject, type JsonPath } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { knownType, type KnownType } from './catalog.ts';
import {
  defaultOf,
  type Comparison,
  type Conditions,
  type Displayed,
  type Parameter,
} from './description.ts';

/** One level of a node's parameters: the top, or the inside of a collection. */
export interface Level {
  readonly known: KnownType;
  readonly declared: readonly Parameter[];
  readonly named: ReadonlyMap<string, readonly Parameter[]>;
  readonly values: JsonObject;
  readonly top: Level | undefined;
  /** Settings such as `operation` decide on hundreds of others, so each is worked out once. */
  controls: Map<string, Json | undefined> | undefined;
}

export function levelOf(
  known: KnownType,
  values: JsonObject,
  declared = known.description.parameters,
  top?: Level,
): Level {
  return { known, declared, named: byName(declared), values, top, controls: undefined };
}

export const topLevel: (node: WorkflowNode) => Level | undefined = fact((node) => {
  const known = knownType(node);
  return known && levelOf(known, node.parameters);
});

/** The inside of a collection, or of one group of a fixed collection. */
export function levelInside(outer: Level, collection: Parameter, values: JsonObject): Level {
  return levelOf(outer.known, values, collection.fields ?? [], outer.top ?? outer);
}

/**
 * A top-level setting as n8n reads it: what is written, or else the default of the node's type and version.
 * A value that the editor hides under the other settings has no effect, and is undefined here.
 * A node of unknown type has only what is written.
 */
export function parameter(node: WorkflowNode, name: string): Json | undefined {
  const level = topLevel(node);
  return level ? valueIn(level, name) : own(node.parameters, name);
}

export function valueIn(level: Level, name: string): Json | undefined {
  const declaration = declarationIn(level, name);
  return declaration && valueOf(level, declaration);
}

function valueOf(level: Level, declaration: Parameter): Json {
  const value = own(level.values, declaration.name) ?? defaultOf(declaration);
  // n8n drops the `=` of a choice that cannot be an expression.
  return isExpression(value) && declaration.literal && declaration.options && !value.includes('{{')
    ? value.slice(1)
    : value;
}

/** The declarations being decided. A few of n8n's display conditions refer to one another. */
const deciding: Parameter[] = [];

/** The declaration of a name that the editor shows under the current settings. */
export function declarationIn(level: Level, name: string): Parameter | undefined {
  const declarations = level.named.get(name);
  if (!declarations) return undefined;
  for (const declaration of declarations) {
    if (!declaration.show && !declaration.hide) return declaration;
    if (deciding.includes(declaration)) continue;
    deciding.push(declaration);
    const displayed = isDisplayed(declaration, level);
    deciding.pop();
    if (displayed) return declaration;
  }
  return undefined;
}

/**
 * The innermost declaration that covers a value, by its keys from the node's parameters.
 * Undefined where the editor hides it or the type has no such setting, so that n8n drops it.
 */
export function declarationAt(node: WorkflowNode, keys: JsonPath): Parameter | undefined {
  let level = topLevel(node);
  let at = 0;
  while (level) {
    const name = String(keys[at++]);
    const declaration = declarationIn(level, name);
    if (!declaration?.fields || at === keys.length) return declaration;
    let inner = level.values[name];
    if (Array.isArray(inner)) inner = inner[keys[at++] as number];
    level = isObject(inner) ? levelInside(level, declaration, inner) : undefined;
  }
  return undefined;
}

const indexes = new WeakMap<readonly Parameter[], Map<string, Parameter[]>>();

/** The declarations of one level, grouped by name. */
export function byName(declared: readonly Parameter[]): ReadonlyMap<string, readonly Parameter[]> {
  let index = indexes.get(declared);
  if (!index) indexes.set(declared, (index = groupBy(declared, ({ name }) => name)));
  return index;
}

/** The settings of a type that map columns to values. */
export const mappersOf: (known: KnownType) => readonly string[] = fact(({ description }) => [
  ...new Set(description.parameters.filter(({ type }) => type === 'resourceMapper').map(({ name }) => name)),
]);

export function isDisplayed({ show, hide }: Displayed, level: Level): boolean {
  for (const key in show) {
    const actual = controllingValue(key, level);
    // An expression could come to anything, so n8n shows whatever depends on one.
    if (isExpression(actual)) return true;
    if (!matches(show[key]!, actual)) return false;
  }
  for (const key in hide) if (matches(hide[key]!, controllingValue(key, level))) return false;
  return true;
}

function controllingValue(key: string, level: Level): Json | undefined {
  if (key === '@version') return level.known.version;
  const controls = (level.controls ??= new Map<string, Json | undefined>());
  let value = controls.get(key);
  if (value === undefined && !controls.has(key)) controls.set(key, (value = workOutControl(key, level)));
  return value;
}

function workOutControl(key: string, level: Level): Json | undefined {
  if (key === '@tool') return level.known.variant !== 'node' || level.known.type.endsWith('Tool');
  if (key[0] === '/') return controllingValue(key.slice(1), level.top ?? level);
  const dot = key.indexOf('.');
  const value =
    dot < 0 ? heldValue(level, key) : valueAt(heldValue(level, key.slice(0, dot)), key.split('.').slice(1));
  return isObject(value) && value.__rl ? value.value : value;
}

/** A hidden setting still decides what is shown, unless its name is declared more than once. */
function heldValue(level: Level, name: string): Json | undefined {
  const declarations = level.named.get(name);
  return declarations?.length === 1 ? valueOf(level, declarations[0]!) : valueIn(level, name);
}

function matches(wanted: Conditions[string], actual: Json | undefined): boolean {
  if (Array.isArray(actual)) return actual.some((one) => matches(wanted, one));
  return (
    wanted.includes(actual!) ||
    wanted.some((one) => isObject(one) && !!one._cnd && compares(one as Comparison, actual))
  );
}

const COMPARISONS: Record<string, (actual: Json | undefined, wanted: Json) => boolean> = {
  eq: (actual, wanted) => actual === wanted,
  not: (actual, wanted) => actual !== wanted,
  gt: (actual, wanted) => (actual as number) > (wanted as number),
  gte: (actual, wanted) => (actual as number) >= (wanted as number),
  lt: (actual, wanted) => (actual as number) < (wanted as number),
  lte: (actual, wanted) => (actual as number) <= (wanted as number),
  between: (actual, range) =>
    compares({ _cnd: { gte: valueAt(range, ['from'])!, lte: valueAt(range, ['to'])! } }, actual),
  exists: (actual) => actual != null && actual !== '',
  includes: (actual, wanted) => typeof actual === 'string' && actual.includes(wanted as string),
  startsWith: (actual, wanted) => typeof actual === 'string' && actual.startsWith(wanted as string),
  endsWith: (actual, wanted) => typeof actual === 'string' && actual.endsWith(wanted as string),
  regex: (actual, wanted) => typeof actual === 'string' && new RegExp(wanted as string).test(actual),
};

function compares({ _cnd }: Comparison, actual: Json | undefined): boolean {
  for (const operator in _cnd) if (!COMPARISONS[operator]?.(actual, _cnd[operator]!)) return false;
  return true;
}
