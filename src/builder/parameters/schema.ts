import { fact } from '../../common/fact.ts';
import type { JsonObject } from '../../common/json.ts';
import type { KnownType } from '../../nodes/catalog/catalog.ts';
import { defaultOf, type Conditions, type Parameter } from '../../nodes/catalog/description.ts';
import { byName, isDisplayed, levelOf } from '../../nodes/catalog/parameters.ts';

export type Choice = string | number | boolean;

/** What a parameter takes besides an expression. The generated types and the build's check both come from this. */
export type Accepted =
  | { readonly kind: 'string' | 'number' | 'boolean' | 'json' | 'record' }
  | { readonly kind: 'choice'; readonly choices: readonly Choice[] }
  | { readonly kind: 'list'; readonly of: Accepted }
  | { readonly kind: 'object'; readonly members: Members; readonly required?: readonly string[] };

/** A name takes what any of its declarations takes. */
export type Members = ReadonlyMap<string, readonly Accepted[]>;

/** The parameters that decide which others a node has, in the order that they are chosen. */
export const SELECTORS = ['resource', 'operation'] as const;

export interface Selector {
  readonly choices: readonly Choice[];
  readonly byDefault: Choice;
}

/** Undefined where the node has no fixed list under that name. */
export function selectorOf(known: KnownType, name: string, chosen: JsonObject): Selector | undefined {
  const declared = (byName(known.description.parameters).get(name) ?? []).filter(
    canShow(known, chosen, true),
  );
  if (declared.length === 0 || declared.some(({ type, options }) => type !== 'options' || !options?.length))
    return undefined;
  const choices = [...new Set(declared.flatMap(({ options }) => options!))];
  const byDefault = defaultOf(declared[0]!) as Choice;
  return { choices, byDefault: choices.includes(byDefault) ? byDefault : choices[0]! };
}

export const SEND_AND_WAIT = 'sendAndWait';

/** The resource under which a type can send a form and wait, which is `{}` if it has no resources. */
export function resourceThatAsks(known: KnownType): JsonObject | undefined {
  const resources = selectorOf(known, 'resource', {})?.choices.map((resource) => ({ resource })) ?? [{}];
  return resources.find(
    (chosen) =>
      selectorOf(known, 'operation', chosen)?.choices.includes(SEND_AND_WAIT) &&
      selectorOf(known, 'responseType', { ...chosen, operation: SEND_AND_WAIT })?.choices.includes(
        'customForm',
      ),
  );
}

const STRING: Accepted = { kind: 'string' };
const NUMBER: Accepted = { kind: 'number' };
const JSON_VALUE: Accepted = { kind: 'json' };
const BOOLEAN: Accepted = { kind: 'boolean' };

const MAPPER: Accepted = {
  kind: 'object',
  members: new Map<string, readonly Accepted[]>([
    ['mappingMode', [{ kind: 'choice', choices: ['defineBelow', 'autoMapInputData'] }]],
    ['value', [{ kind: 'record' }]],
    ['matchingColumns', [{ kind: 'list', of: STRING }]],
    ['schema', [{ kind: 'list', of: JSON_VALUE }]],
    ['attemptToConvertTypes', [BOOLEAN]],
    ['convertFieldsToString', [BOOLEAN]],
    ['ignoreTypeMismatchErrors', [BOOLEAN]],
  ]),
};

/** What n8n adds to a node that it offers as a tool. */
export const TOOL_MEMBERS: Members = new Map([
  ['descriptionType', [{ kind: 'choice', choices: ['auto', 'manual'] }]],
  ['toolDescription', [STRING]],
]);

/** The parameters under one resource and operation, without those two. */
export function membersOf(known: KnownType, chosen: JsonObject): Members {
  const byChoice = membersSoFar(known);
  const key = JSON.stringify(chosen);
  if (!byChoice.has(key)) byChoice.set(key, declaredMembers(known, chosen));
  return byChoice.get(key)!;
}

/** A workflow uses the same few operations again and again. */
const membersSoFar = fact<KnownType, Map<string, Members>>(() => new Map());

function declaredMembers(known: KnownType, chosen: JsonObject): Members {
  const showsInside = canShow(known, chosen, false);
  const collect = (declared: readonly Parameter[]): Members =>
    new Map([...byName(declared)].map(([name, all]) => [name, all.flatMap(accepted)]));
  const inside = ({ fields = [] }: Parameter): Parameter[] => fields.filter(showsInside);
  const accepted = (parameter: Parameter): Accepted[] => {
    const { type, multiple } = parameter;
    if (type === 'fixedCollection') {
      const groups = inside(parameter).map((group) => ({ ...group, multiple }));
      return [{ kind: 'object', members: collect(groups) }];
    }
    const one: Accepted[] = parameter.fields
      ? [{ kind: 'object', members: collect(inside(parameter)) }]
      : leaf(parameter);
    return multiple ? one.map((of) => ({ kind: 'list', of })) : one;
  };
  const others = known.description.parameters.filter(({ name }) => !Object.hasOwn(chosen, name));
  return collect(others.filter(canShow(known, chosen, true)));
}

export function leaf({ type = 'string', options }: Parameter): Accepted[] {
  const choice: Accepted[] = options?.length ? [{ kind: 'choice', choices: options }] : [STRING, NUMBER];
  if (type === 'options') return choice;
  if (type === 'multiOptions') return choice.map((of) => ({ kind: 'list', of }));
  if (type === 'resourceLocator') return [locator(choice)];
  if (type === 'resourceMapper') return [MAPPER];
  if (type === 'number' || type === 'boolean') return [{ kind: type }];
  return [['string', 'dateTime', 'color', 'credentialsSelect'].includes(type) ? STRING : JSON_VALUE];
}

function locator(modes: readonly Accepted[]): Accepted {
  const members = new Map<string, readonly Accepted[]>([
    ['__rl', [{ kind: 'choice', choices: [true] }]],
    ['mode', modes],
    ['value', [STRING, NUMBER]],
    ['cachedResultName', [STRING]],
    ['cachedResultUrl', [STRING]],
    ['__regex', [STRING]],
  ]);
  return { kind: 'object', members, required: ['mode', 'value'] };
}

/** Whether some value of the other parameters would display a declaration. */
export function canShow(
  known: KnownType,
  chosen: JsonObject,
  isTop: boolean,
): (parameter: Parameter) => boolean {
  const names = Object.keys(chosen);
  const decided = new Set(['@version', ...names.map((name) => `/${name}`), ...(isTop ? names : [])]);
  const level = levelOf(
    known,
    chosen,
    names.map((name) => ({ name })),
  );
  const only = (conditions: Conditions = {}): Conditions =>
    Object.fromEntries(Object.entries(conditions).filter(([key]) => decided.has(key)));
  return ({ show, hide }) => (!show && !hide) || isDisplayed({ show: only(show), hide: only(hide) }, level);
}
