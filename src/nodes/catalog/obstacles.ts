import { isObject, objectsIn, own, valueAt, type JsonPath } from '../../common/json.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { baseType, knownType } from './catalog.ts';
import { declarationIn, mappersOf, parameter, topLevel } from './parameters.ts';

/** A setting that is filled in, and still keeps n8n from starting a run. */
export interface Obstacle {
  readonly keys: JsonPath;
  /** Follows the node's name. */
  readonly problem: string;
  readonly fix: string;
  /** The editor mends it as soon as someone sets the node up. */
  readonly isMendedBySetUp?: true;
}

export function obstaclesOf(node: WorkflowNode): Obstacle[] {
  const known = knownType(node);
  const mappers = known && mappersOf(known);
  const misfits = mappers?.length ? mappers.flatMap((name) => misfitsIn(node, name)) : [];
  if (lacksColumnList(node)) return [NO_COLUMN_LIST];
  return lacksCondition(node) ? [...misfits, NO_CONDITION] : misfits;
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

const NO_COLUMN_LIST: Obstacle = {
  keys: ['columns'],
  problem: "has no list of the sheet's columns in columns.schema",
  fix: 'choose the sheet in the editor, which writes that list, or list each column there with its id and displayName',
  isMendedBySetUp: true,
};

/** From version 4.4, Google Sheets compares that list with the sheet before it adds a row. */
function lacksColumnList(node: WorkflowNode): boolean {
  if (baseType(node) !== `${BASE}googleSheets` || node.version < 4.4) return false;
  const { operation, columns } = node.parameters;
  if (!isObject(columns) || columns.mappingMode === 'autoMapInputData') return false;
  return operation === 'append'
    ? objectsIn(columns.schema).length === 0
    : operation === 'appendOrUpdate' && !columns.schema;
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
function misfitsIn(node: WorkflowNode, name: string): Obstacle[] {
  const misfits: Obstacle[] = [];
  const mapper = own(node.parameters, name);
  if (!isObject(mapper) || !mapper.mappingMode || mapper.mappingMode === 'autoMapInputData') return misfits;
  for (const column of Array.isArray(mapper.schema) ? mapper.schema : []) {
    if (!isObject(column)) continue;
    const { id, type } = column;
    const wanted = COLUMN_TYPES.get(type);
    if (!wanted || typeof id !== 'string') continue;
    const value = valueAt(mapper, ['value', id]);
    if (typeof value !== 'string' || isExpression(value) || wanted.fits(value)) continue;
    misfits.push({
      keys: [name, 'value', id],
      problem: `has ${value ? 'fixed text' : 'an empty text'} in the column "${id}", which takes ${wanted.noun}`,
      fix: `open the node and enter ${wanted.noun}, or switch the field from Fixed to Expression`,
    });
  }
  return misfits.length > 0 && declarationIn(topLevel(node)!, name)?.type === 'resourceMapper' ? misfits : [];
}
