// A type's parameters as text: the form of each, its default, and when n8n reads it.
import { canShow, leaf, type Accepted } from '../builder/parameters/schema.ts';
import { groupBy } from '../common/group-by.ts';
import { isObject, type JsonObject } from '../common/json.ts';
import type { KnownType } from '../nodes/catalog/catalog.ts';
import { OPERATIONS } from '../nodes/catalog/conditions.ts';
import { defaultOf, isBuiltInText, type Conditions, type Parameter } from '../nodes/catalog/description.ts';
import { isDisplayed, levelOf } from '../nodes/catalog/parameters.ts';

/** A type, with the parameters that are already chosen, such as its operation. */
export interface Choice {
  readonly known: KnownType;
  readonly chosen: JsonObject;
}

const COMPARISONS = [...OPERATIONS].map(([type, names]) => `${type as string}: ${[...names].join(' ')}`);

/** The kinds of parameter whose form n8n's descriptions leave out. */
const FORMS: Record<string, string> = {
  assignmentCollection:
    '{ assignments: [{ name, value, type: "string" | "number" | "boolean" | "array" | "object" }] }',
  filter: `{ options: { caseSensitive: true, typeValidation: "strict", version: 2 }, combinator: "and" | "or", conditions: [{ leftValue, rightValue, operator: { type, operation, singleValue: true if there is no rightValue } }] } with the operations by type (${COMPARISONS.join('; ')})`,
  resourceMapper:
    '{ mappingMode: "defineBelow", value: { <column>: value }, matchingColumns: [<column>] to update or upsert, schema: [{ id: <column>, type: "string" | "number" | "boolean" }], which a spreadsheet can leave out }',
  json: 'JSON in a string',
};

const MOST_CHOICES = 20;
const DEEPEST = 6;

/** A name has a line for each form or default that it can have. */
export function parameterLines(
  choice: Choice,
  declared = choice.known.description.parameters,
  depth = 0,
): string[] {
  const offered = declared
    .filter(canShow(choice.known, choice.chosen, depth === 0))
    .filter(isOffered(choice, depth));
  const shown = offered.flatMap((one) => narrowed(one, offered) ?? []);
  const alike = groupBy(shown, (one) =>
    JSON.stringify([one.name, formText(choice, one, depth), valueNotes(one, depth)]),
  );
  return [...alike.values()].map((declarations) => {
    const first = declarations[0]!;
    const conditions = [...new Set(declarations.map((one) => conditionText(choice, one)))];
    const when = conditions.includes('') ? [] : [`only when ${conditions.join(', or when ')}`];
    const notes = [...valueNotes(first, depth), ...when];
    return `${first.name}: ${formText(choice, first, depth)}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
  });
}

function isOffered({ known, chosen }: Choice, depth: number): (parameter: Parameter) => boolean {
  const level = levelOf(known, chosen);
  const ofTools = (conditions?: Conditions): Conditions | undefined =>
    conditions?.['@tool'] && { '@tool': conditions['@tool'] };
  return ({ name, type, show, hide }) =>
    type !== 'hidden' &&
    type !== 'credentials' &&
    (depth > 0 || !Object.hasOwn(chosen, name)) &&
    isDisplayed({ show: ofTools(show), hide: ofTools(hide) }, level);
}

/** Without the conditions that every choice of a sibling meets. Undefined if there is one that none can meet. */
function narrowed(parameter: Parameter, siblings: readonly Parameter[]): Parameter | undefined {
  const show: Conditions = {};
  for (const [name, values] of Object.entries(parameter.show ?? {})) {
    const controls = siblings.filter((one) => one.name === name);
    const isFixed =
      controls.length > 0 && controls.every(({ type, options }) => type === 'options' && options);
    if (!isFixed || values.some(isObject)) {
      show[name] = values;
      continue;
    }
    const choices = new Set(controls.flatMap((one) => [...one.options!, defaultOf(one)]));
    const possible = values.filter((value) => choices.has(value));
    if (possible.length === 0) return undefined;
    if (possible.length < choices.size || controls.some((one) => one.show ?? one.hide)) show[name] = possible;
  }
  return { ...parameter, show };
}

function valueNotes(parameter: Parameter, depth: number): string[] {
  const value = defaultOf(parameter);
  const notes = parameter.required ? ['required'] : [];
  if (isBuiltInText(value)) return [...notes, "by default a text of n8n's own"];
  // Inside a collection, only the default of a choice says something: it decides what else is read.
  const isTelling =
    value !== '' && typeof value !== 'object' && (depth === 0 || parameter.type === 'options');
  return isTelling ? [...notes, `default ${JSON.stringify(value)}`] : notes;
}

function formText(choice: Choice, parameter: Parameter, depth: number): string {
  const { type = 'string', fields, multiple } = parameter;
  if (Object.hasOwn(FORMS, type)) return FORMS[type]!;
  if (fields && depth >= DEEPEST) return 'object';
  const isOfGroups = type === 'fixedCollection';
  const members = isOfGroups ? fields?.map((group) => ({ ...group, multiple })) : fields;
  const one = members
    ? `{ ${parameterLines(choice, members, depth + 1).join(', ')} }`
    : acceptedText(leaf(parameter));
  return multiple && !isOfGroups ? `[${one}]` : one;
}

function acceptedText(accepted: readonly Accepted[]): string {
  const texts = accepted.map((one) => {
    if (one.kind === 'list') return `[${acceptedText([one.of])}]`;
    if (one.kind === 'object') {
      const members = [...one.members].filter(([name]) => !/^cachedResult|^__/.test(name));
      return `{ ${members.map(([name, member]) => `${name}: ${acceptedText(member)}`).join(', ')} }`;
    }
    if (one.kind !== 'choice') return one.kind;
    const choices = [...new Set(one.choices)].map((value) => JSON.stringify(value));
    return [...choices.slice(0, MOST_CHOICES), ...(choices.length > MOST_CHOICES ? ['...'] : [])].join(' | ');
  });
  return texts.join(' | ');
}

/** Empty for a declaration that is always shown. */
function conditionText({ chosen }: Choice, { show = {}, hide = {} }: Parameter): string {
  const texts = (conditions: Conditions, verb: string): string[] =>
    Object.entries(conditions).flatMap(([key, values]) => {
      const name = key.replace(/^\//, '');
      if (name.startsWith('@') || Object.hasOwn(chosen, name)) return [];
      return `${name} ${verb} ${values.map(valueText).join(' | ')}`;
    });
  return [...texts(show, 'is'), ...texts(hide, 'is not')].join(' and ');
}

function valueText(value: Conditions[string][number]): string {
  if (!isObject(value) || !isObject(value._cnd)) return JSON.stringify(value);
  const tests = Object.entries(value._cnd).map(([test, operand]) =>
    test === 'exists' ? 'set' : `${test} ${JSON.stringify(operand)}`,
  );
  return tests.join(' and ');
}
