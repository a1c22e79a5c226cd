import { isObject, type Json, type JsonPath } from '../json.ts';
import { isExpression } from '../script/segments.ts';
import type { WorkflowNode } from '../workflow.ts';
import { defaultOf, type Parameter } from './description.ts';
import {
  byName,
  declarationIn,
  isDisplayed,
  levelInside,
  topLevel,
  valueIn,
  type Level,
} from './parameters.ts';

/** A setting that n8n's editor marks in red. */
export interface ParameterIssue {
  readonly kind: 'missing' | 'not-offered';
  readonly declaration: Parameter;
  /** From the node's parameters. */
  readonly keys: JsonPath;
  readonly value?: Json;
}

export function parameterIssuesOf(node: WorkflowNode): ParameterIssue[] {
  const issues: ParameterIssue[] = [];
  const level = topLevel(node);
  if (level) checkLevel(level, [], true, issues);
  return issues;
}

/** The members of a plain collection are optional, whatever their declarations say. */
function checkLevel(level: Level, outer: JsonPath, hasRequired: boolean, issues: ParameterIssue[]): void {
  const { required, checked } = namesToCheck(level.declared);
  for (const name of hasRequired ? required : []) {
    if (!isBlank(level.values[name])) continue;
    const declaration = declarationIn(level, name);
    if (declaration && isMissing(declaration, level.values[name]))
      issues.push({ kind: 'missing', declaration, keys: [...outer, name] });
  }

  for (const name in level.values) {
    const value = level.values[name];
    const declaration = checked.has(name) && !isBlank(value) ? declarationIn(level, name) : undefined;
    if (declaration?.fields) checkInside(level, declaration, [...outer, name], issues);
    else if (declaration && hasChoices(declaration)) {
      const chosen = valueIn(level, name)!;
      const stray = Array.isArray(chosen) ? chosen.find((one) => !isOffered(declaration, one)) : chosen;
      if (stray !== undefined && !isOffered(declaration, stray) && !isOfferedElsewhere(level, name, stray))
        issues.push({ kind: 'not-offered', declaration, keys: [...outer, name], value: stray });
    }
  }
}

function checkInside(level: Level, collection: Parameter, keys: JsonPath, issues: ParameterIssue[]): void {
  const value = level.values[collection.name];
  const check = (values: Json | undefined, at: JsonPath): void => {
    if (isObject(values))
      checkLevel(levelInside(level, collection, values), at, collection.type === 'group', issues);
  };
  if (Array.isArray(value)) value.forEach((entry, index) => check(entry, [...keys, index]));
  else check(value, keys);
}

interface Names {
  readonly required: readonly string[];
  /** Those that have choices, or hold others that may. */
  readonly checked: ReadonlySet<string>;
}

const names = new WeakMap<readonly Parameter[], Names>();

function namesToCheck(declared: readonly Parameter[]): Names {
  let found = names.get(declared);
  if (!found) {
    const having = (test: (declaration: Parameter) => unknown): Set<string> =>
      new Set(declared.filter(test).map(({ name }) => name));
    found = { required: [...having(canBeMissing)], checked: having((one) => one.fields ?? hasChoices(one)) };
    names.set(declared, found);
  }
  return found;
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
  return options!.some((option) => option === value || String(option) === String(value));
}

/** Where an expression decides what is shown, several declarations of one name are shown at once. */
function isOfferedElsewhere(level: Level, name: string, value: Json): boolean {
  const shown = byName(level.declared)
    .get(name)!
    .filter((declaration) => isDisplayed(declaration, level));
  return shown.some((declaration) => !hasChoices(declaration) || isOffered(declaration, value));
}
