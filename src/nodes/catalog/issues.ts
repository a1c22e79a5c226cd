import { groupBy } from '../../common/group-by.ts';
import { isObject, own, type Json, type JsonPath } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { defaultOf, type Conditions, type Parameter } from './description.ts';
import { declarationIn, isDisplayed, levelInside, topLevel, valueIn, type Level } from './parameters.ts';
import { misshapenIn, type Misshapen } from './shapes.ts';

/** A setting that n8n refuses, drops or misreads. */
export type ParameterIssue = { /** From the node's parameters. */ readonly keys: JsonPath } & (
  | { readonly kind: 'missing'; readonly declaration: Parameter }
  | { readonly kind: 'not-offered'; readonly declaration: Parameter; readonly value: Json }
  /** No declaration that the editor shows has its name. */
  | { readonly kind: 'dropped'; readonly level: Level; readonly holder?: Parameter }
  | ({ readonly kind: 'misshapen' } & Misshapen)
);

export function parameterIssuesOf(node: WorkflowNode): ParameterIssue[] {
  const issues: ParameterIssue[] = [];
  const level = topLevel(node);
  if (level) checkLevel(level, [], undefined, issues);
  return issues;
}

function checkLevel(
  level: Level,
  outer: JsonPath,
  holder: Parameter | undefined,
  issues: ParameterIssue[],
): void {
  const { required, relevant } = namesToCheck(level);
  // The members of a plain collection are optional, whatever their declarations say.
  if (!holder || holder.type === 'group') {
    for (const candidates of required) {
      const declaration = unfilled(level, candidates);
      if (declaration) issues.push({ kind: 'missing', declaration, keys: [...outer, declaration.name] });
    }
  }
  for (const name in level.values) {
    const value = level.values[name]!;
    if (isBlank(value) || isEmptyObject(value)) continue;
    const declaration = shownAmong(relevant.get(name), level) ?? declarationIn(level, name);
    if (!declaration) {
      issues.push({ kind: 'dropped', level, holder, keys: [...outer, name] });
      continue;
    }
    const misshapen = misshapenIn(declaration, value, holder);
    if (misshapen)
      issues.push({ ...misshapen, kind: 'misshapen', keys: [...outer, name, ...misshapen.keys] });
    else if (declaration.fields) checkInside(level, declaration, [...outer, name], issues);
    else if (hasChoices(declaration) && (Array.isArray(value) || !isOffered(declaration, value)))
      checkChoice(level, declaration, [...outer, name], issues);
  }
}

function shownAmong(candidates: readonly Parameter[] | undefined, level: Level): Parameter | undefined {
  if (candidates) for (const candidate of candidates) if (isDisplayed(candidate, level)) return candidate;
  return undefined;
}

function isEmptyObject(value: Json): boolean {
  if (!isObject(value)) return false;
  for (const _ in value) return false;
  return true;
}

/** Of some declarations of one name, the one that is shown and required, if it has no value. */
function unfilled(level: Level, candidates: readonly Parameter[]): Parameter | undefined {
  const { name } = candidates[0]!;
  const written = own(level.values, name);
  if (written != null && !isBlank(written)) return undefined;
  const declaration = candidates.some((one) => isMissing(one, written))
    ? declarationIn(level, name)
    : undefined;
  return declaration && isMissing(declaration, written) ? declaration : undefined;
}

function checkChoice(level: Level, declaration: Parameter, keys: JsonPath, issues: ParameterIssue[]): void {
  const { name } = declaration;
  const value = [valueIn(level, name)]
    .flat()
    .find((one) => one !== undefined && !isOfferedBySome(level, name, one));
  if (value !== undefined) issues.push({ kind: 'not-offered', declaration, keys, value });
}

function checkInside(level: Level, collection: Parameter, keys: JsonPath, issues: ParameterIssue[]): void {
  const value = level.values[collection.name];
  const check = (values: Json | undefined, at: JsonPath): void => {
    if (isObject(values)) checkLevel(levelInside(level, collection, values), at, collection, issues);
  };
  if (Array.isArray(value)) value.forEach((entry, index) => check(entry, [...keys, index]));
  else check(value, keys);
}

interface Names {
  /** The declarations of each name that can be missing. */
  readonly required: readonly (readonly Parameter[])[];
  /** The declarations that the node's resource and operation leave. */
  readonly relevant: ReadonlyMap<string, readonly Parameter[]>;
}

/** By the declarations of a level, and then by resource and operation. */
const names = new WeakMap<readonly Parameter[], Map<string, Names>>();

const FEW = 30;

/** A type can have a thousand declarations, of which a few are for any one operation. */
function namesToCheck(level: Level): Names {
  const { declared } = level;
  const isLarge = !level.top && declared.length > FEW;
  const resource = isLarge ? choiceOf(level, 'resource') : '';
  const operation = isLarge ? choiceOf(level, 'operation') : '';
  const key = isLarge ? `${resource} ${operation}` : '';
  let known = names.get(declared);
  if (!known) names.set(declared, (known = new Map<string, Names>()));
  let found = known.get(key);
  if (!found) known.set(key, (found = namesAmong(declared, resource, operation)));
  return found;
}

function namesAmong(declared: readonly Parameter[], resource: string, operation: string): Names {
  const relevant = declared.filter(
    ({ show }) => !show || (admits(show, 'resource', resource) && admits(show, 'operation', operation)),
  );
  const having = (test: (declaration: Parameter) => boolean): Map<string, Parameter[]> =>
    groupBy(relevant.filter(test), ({ name }) => name);
  return { required: [...having(canBeMissing).values()], relevant: having(() => true) };
}

/** Empty where the node has no such choice, or an expression makes it. */
function choiceOf(level: Level, name: string): string {
  const value = valueIn(level, name);
  return typeof value === 'string' && !isExpression(value) ? value : '';
}

function admits(show: Conditions, name: string, choice: string): boolean {
  return !choice || !Object.hasOwn(show, name) || show[name]!.includes(choice) || show[name]!.some(isObject);
}

/** n8n asks for these types only. A number or a switch always has a value. */
const CAN_BE_EMPTY = new Set([
  undefined,
  'options',
  'multiOptions',
  'dateTime',
  'resourceLocator',
  'workflowSelector',
  'agentSelector',
]);

function canBeMissing({ required, multiple, type }: Parameter): boolean {
  return !!required && !multiple && CAN_BE_EMPTY.has(type);
}

function isMissing(declaration: Parameter, written: Json | undefined): boolean {
  return canBeMissing(declaration) && isBlank(written ?? defaultOf(declaration));
}

function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value))
    return 'mode' in value && (value.__rl === true || 'value' in value) && !value.value && value.value !== 0;
  return value === undefined || value === null || value === '';
}

function hasChoices({ type, options }: Parameter): boolean {
  return type !== 'resourceLocator' && !!options?.length;
}

function isOffered({ options, literal, default: unset }: Parameter, value: Json): boolean {
  if (typeof value === 'object' || value === unset || (isExpression(value) && !literal)) return true;
  return options!.includes(value) || options!.map(String).includes(String(value));
}

/** Where an expression decides what is shown, several declarations of one name are shown at once. */
function isOfferedBySome(level: Level, name: string, value: Json): boolean {
  const shown = level.named.get(name)!.filter((declaration) => isDisplayed(declaration, level));
  return shown.some((declaration) => !hasChoices(declaration) || isOffered(declaration, value));
}
