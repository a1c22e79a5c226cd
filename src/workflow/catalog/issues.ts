import { groupBy } from '../group-by.ts';
import { isObject, objectsIn, valueAt, type Json, type JsonPath } from '../json.ts';
import { isExpression } from '../script/segments.ts';
import { BASE, type WorkflowNode } from '../workflow.ts';
import { defaultOf, type Conditions, type Parameter } from './description.ts';
import {
  byName,
  declarationIn,
  isDisplayed,
  levelInside,
  parameter,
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

/** A setting that is filled in, and still keeps n8n from starting a run. */
export interface Obstacle {
  readonly keys: JsonPath;
  /** Follows the node's name. */
  readonly problem: string;
  readonly fix: string;
}

export function obstaclesOf(node: WorkflowNode): Obstacle[] {
  return [...misfitsOf(node), ...(lacksCondition(node) ? [NO_CONDITION] : [])];
}

const NO_CONDITION: Obstacle = {
  keys: ['filters'],
  problem: 'has no condition that says which rows are meant',
  fix: 'open the node and click Add Condition',
};
const NEED_A_CONDITION: unknown[] = ['upsert', 'update', 'deleteRows', 'rowExists', 'rowNotExists'];

function lacksCondition(node: WorkflowNode): boolean {
  return (
    node.type === `${BASE}dataTable` &&
    parameter(node, 'resource') === 'row' &&
    NEED_A_CONDITION.includes(parameter(node, 'operation')) &&
    objectsIn(valueAt(node.parameters, ['filters', 'conditions'])).length === 0
  );
}

/** What n8n can convert to each type. It reads dates in many forms, and all of them have a digit. */
const COLUMN_TYPES = new Map<unknown, { noun: string; fits: (text: string) => boolean }>([
  ['number', { noun: 'a number', fits: (text) => !Number.isNaN(Number(text)) }],
  [
    'boolean',
    {
      noun: 'true or false',
      fits: (text) => /^(?:true|false)$/i.test(text) || (text.trim() !== '' && [0, 1].includes(Number(text))),
    },
  ],
  ['dateTime', { noun: 'a date', fits: (text) => /\d/.test(text) }],
]);

/** The fixed texts in a mapping of columns that do not fit the type which its `schema` gives. */
function* misfitsOf(node: WorkflowNode): Generator<Obstacle> {
  for (const name in node.parameters) {
    const mapper = node.parameters[name];
    if (!isObject(mapper) || !mapper.mappingMode || mapper.mappingMode === 'autoMapInputData') continue;
    for (const [{ id, type }] of objectsIn(mapper.schema)) {
      const wanted = COLUMN_TYPES.get(type);
      if (!wanted || typeof id !== 'string') continue;
      const value = valueAt(mapper, ['value', id]);
      if (typeof value !== 'string' || isExpression(value) || wanted.fits(value)) continue;
      const level = topLevel(node);
      if (!level || declarationIn(level, name)?.type !== 'resourceMapper') break;
      yield {
        keys: [name, 'value', id],
        problem: `has ${value ? 'fixed text' : 'an empty text'} in the column "${id}", which takes ${wanted.noun}`,
        fix: `open the node and enter ${wanted.noun}, or switch the field from Fixed to Expression`,
      };
    }
  }
}

/**
 * Working out which declaration the editor shows is slow, so it is left until a value looks wrong.
 * The members of a plain collection are optional, whatever their declarations say.
 */
function checkLevel(level: Level, outer: JsonPath, hasRequired: boolean, issues: ParameterIssue[]): void {
  const { required, checked } = namesToCheck(level);
  if (hasRequired) {
    for (const [name, candidates] of required) {
      const written = level.values[name];
      const declaration = candidates.some((one) => isMissing(one, written)) && declarationIn(level, name);
      if (declaration && isMissing(declaration, written))
        issues.push({ kind: 'missing', declaration, keys: [...outer, name] });
    }
  }

  for (const name in level.values) {
    const value = level.values[name]!;
    const candidates = checked.get(name);
    if (!candidates || isBlank(value) || candidates.every((one) => accepts(one, value))) continue;
    const declaration = declarationIn(level, name);
    if (declaration?.fields) checkInside(level, declaration, [...outer, name], issues);
    else if (declaration) {
      const stray = [valueIn(level, name)!].flat().find((one) => !isOfferedBySome(level, name, one));
      if (stray !== undefined)
        issues.push({ kind: 'not-offered', declaration, keys: [...outer, name], value: stray });
    }
  }
}

/** Whether a value is sound at a glance. */
function accepts(declaration: Parameter, value: Json): boolean {
  if (declaration.fields)
    return isObject(value) && declaration.type !== 'group' && Object.keys(value).length === 0;
  return !Array.isArray(value) && isOffered(declaration, value);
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
  readonly required: ReadonlyMap<string, readonly Parameter[]>;
  /** Those that have choices, or hold others that may. */
  readonly checked: ReadonlyMap<string, readonly Parameter[]>;
}

const names = new WeakMap<readonly Parameter[], Map<string, Names>>();

const FEW = 30;

/** A type can have a thousand declarations, of which a few are for any one operation. */
function namesToCheck(level: Level): Names {
  const { declared } = level;
  const isLarge = !level.top && declared.length > FEW;
  const resource = isLarge ? choiceOf(level, 'resource') : '';
  const operation = isLarge ? choiceOf(level, 'operation') : '';
  const key = isLarge ? `${resource} ${operation}` : '';
  let found = names.get(declared)?.get(key);
  if (found) return found;

  const relevant = declared.filter(
    ({ show }) => admits(show?.resource, resource) && admits(show?.operation, operation),
  );
  const having = (test: (declaration: Parameter) => boolean): Map<string, Parameter[]> =>
    groupBy(relevant.filter(test), ({ name }) => name);
  found = { required: having(canBeMissing), checked: having(canBeWrong) };
  names.set(declared, (names.get(declared) ?? new Map<string, Names>()).set(key, found));
  return found;
}

/** Empty where the node has no such choice, or an expression makes it. */
function choiceOf(level: Level, name: string): string {
  const value = valueIn(level, name);
  return typeof value === 'string' && !isExpression(value) ? value : '';
}

function admits(wanted: Conditions[string] | undefined, choice: string): boolean {
  return !wanted || !choice || wanted.some((one) => one === choice || typeof one === 'object');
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

function canBeWrong(declaration: Parameter): boolean {
  return (
    hasChoices(declaration) || !!declaration.fields?.some((field) => canBeMissing(field) || canBeWrong(field))
  );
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
function isOfferedBySome(level: Level, name: string, value: Json): boolean {
  const shown = byName(level.declared)
    .get(name)!
    .filter((declaration) => isDisplayed(declaration, level));
  return shown.some((declaration) => !hasChoices(declaration) || isOffered(declaration, value));
}
