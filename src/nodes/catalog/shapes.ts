// The form that each type of parameter takes, and what n8n does with another.
import { isObject, type Json, type JsonPath } from '../../common/json.ts';
import { isExpression } from '../../script/segments.ts';
import { faultInConditions } from './conditions.ts';
import { defaultOf, type Parameter } from './description.ts';

export interface Misshapen {
  /** From the value. */
  readonly keys: JsonPath;
  /** Follows the name of the setting, and ends with what n8n does. */
  readonly problem: string;
  readonly fix: string;
  /** `refused` stops the whole workflow, even from a node that never runs. */
  readonly harm: 'refused' | 'misread' | 'doubtful';
}

/** `holder` is the collection that the value is in. */
export function misshapenIn(
  declaration: Parameter,
  value: Json,
  holder: Parameter | undefined,
): Misshapen | undefined {
  const { type, multiple } = declaration;
  if (type === undefined) return undefined;
  if (type === 'group' && holder?.multiple) {
    if (Array.isArray(value) && value.every((entry) => entry === null || isObject(entry))) return undefined;
    const fault = wrongForm(declaration, value, 'a list of objects', holder);
    return typeof value === 'string' || Array.isArray(value)
      ? fault
      : {
          ...fault,
          problem: `is ${kindOf(value)} where n8n takes a list, so n8n refuses the whole workflow`,
          harm: 'refused',
        };
  }
  if (type === 'group' || type === 'fixedCollection' || (type === 'collection' && !multiple))
    return isObject(value) ? undefined : wrongForm(declaration, value, 'an object', holder);
  if (isExpression(value)) return undefined;
  switch (type) {
    case 'filter':
      return faultInConditions(value);
    case 'assignmentCollection':
      return isObject(value) && Array.isArray(value.assignments) && value.assignments.every(isAssignment)
        ? undefined
        : {
            keys: [],
            problem: 'is not a list of names and values under "assignments", so those fields are not set',
            fix: writeAs(declaration),
            harm: 'misread',
          };
    case 'resourceMapper':
      return isObject(value) && ('mappingMode' in value || 'value' in value || 'schema' in value)
        ? undefined
        : {
            keys: [],
            problem: 'has no "mappingMode" and "value", so n8n finds no columns in it',
            fix: writeAs(declaration),
            harm: 'misread',
          };
    case 'boolean':
      return value === 'false' || value === 'true'
        ? {
            keys: [],
            problem: `is the text "${value}", which ${value === 'false' ? 'n8n takes as on' : 'does not turn on the settings that depend on it'}`,
            fix: `write ${value} without the quotes`,
            harm: value === 'false' ? 'misread' : 'doubtful',
          }
        : undefined;
    default:
      return undefined;
  }
}

function isAssignment(entry: Json): boolean {
  if (!isObject(entry) || typeof entry.name !== 'string') return false;
  return 'value' in entry || Object.keys(entry).every((key) => ['id', 'name', 'type'].includes(key));
}

function wrongForm(
  declaration: Parameter,
  value: Json,
  wanted: string,
  holder: Parameter | undefined,
): Misshapen {
  return {
    keys: [],
    problem: `is ${kindOf(value)} where n8n takes ${wanted}, so n8n drops what it holds`,
    fix: writeAs(declaration, holder),
    harm: 'misread',
  };
}

function kindOf(value: Json): string {
  if (Array.isArray(value)) return value.every(isObject) ? 'a list' : 'a list of plain values';
  if (isExpression(value)) return 'an expression';
  return isObject(value) ? 'an object' : typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

function writeAs(declaration: Parameter, holder?: Parameter): string {
  return `write it as ${formOf(declaration, holder)}`;
}

const FORMS = new Map<unknown, string>([
  ['filter', '{ "combinator": "and", "conditions": […] }'],
  ['assignmentCollection', '{ "assignments": [{ "name": …, "type": "string", "value": … }] }'],
  ['resourceMapper', '{ "mappingMode": "defineBelow", "value": { "<column>": … } }'],
  ['resourceLocator', '{ "__rl": true, "mode": …, "value": … }'],
]);

const MOST_SHOWN = 4;

/** A setting as an export has it, such as `"headerParameters": { "parameters": [{ "name": …, "value": … }] }`. */
export function formOf(declaration: Parameter, holder?: Parameter, depth = 0): string {
  const { name, type, fields } = declaration;
  if (!fields || depth > 1)
    return `"${name}": ${FORMS.get(type) ?? (Array.isArray(defaultOf(declaration)) ? '[…]' : '…')}`;
  const members = [...new Map(fields.map((field) => [field.name, field])).values()];
  const shown = members.slice(0, MOST_SHOWN).map((field) => formOf(field, declaration, depth + 1));
  const form = `{ ${[...shown, ...(members.length > MOST_SHOWN ? ['…'] : [])].join(', ')} }`;
  const isList = type === 'group' ? holder?.multiple : type === 'collection' && declaration.multiple;
  return `"${name}": ${isList ? `[${form}]` : form}`;
}
