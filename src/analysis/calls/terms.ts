import { objectsIn, valueAt, type Json } from '../../common/json.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { passThrough } from '../../nodes/mapping.ts';
import { codeOf } from '../../nodes/sites.ts';
import { readsOf } from '../../script/reads.ts';
import { expressionScript, syntaxOf, type Script } from '../../script/script.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { keyOf, walk, type Place, type Tree } from '../../script/tree.ts';

/** A piece of an expression or of code, in the node that evaluates it. */
export interface Term {
  readonly node: WorkflowNode;
  readonly script: Script;
  readonly tree: Tree;
}

/** A setting that is a number, or one whole `{{ }}`. */
export function termOf(node: WorkflowNode, value: Json | undefined): Term | undefined {
  const source = sourceOf(value);
  if (source === undefined) return undefined;
  const script = expressionScript(source);
  const statement = syntaxOf(script).tree?.body[0];
  return statement?.type === 'ExpressionStatement' ? { node, script, tree: statement.expression } : undefined;
}

function sourceOf(value: Json | undefined): string | undefined {
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string') return undefined;
  if (!isExpression(value) || !value.includes('{{')) return /^=?(-?\d+(?:\.\d+)?)$/.exec(value)?.[1];
  const [{ start, end } = { start: 0, end: 0 }] = segmentsOf(value);
  return start === '={{'.length && end === value.trimEnd().length - 2 ? value.slice(start, end) : undefined;
}

const PASSES_ITEMS_ON = new Set(
  ['if', 'switch', 'filter', 'noOp', 'limit', 'splitInBatches'].map((type) => BASE + type),
);
const TIMED_WAITS = new Set<unknown>(['timeInterval', 'specificTime']);

/** Where a field of the node's output comes from: its input, or one term. Undefined where that is not certain. */
export function originOf(node: WorkflowNode, field: string): Term | 'input' | undefined {
  if (node.disabled || PASSES_ITEMS_ON.has(node.type)) return 'input';
  if (node.type === `${BASE}wait`) return TIMED_WAITS.has(parameter(node, 'resume')) ? 'input' : undefined;
  if (node.type === `${BASE}set`) return originInSet(node, field);
  return node.type === `${BASE}code` ? originInCode(node, field) : undefined;
}

/** Where each version of Edit Fields lists its fields. */
const FIELD_LISTS = [
  ['assignments', 'assignments'],
  ['fields', 'values'],
  ['values', 'number'],
  ['values', 'string'],
] as const;

function originInSet(node: WorkflowNode, field: string): Term | 'input' | undefined {
  if (node.parameters.mode === 'raw') return undefined;
  const entries = FIELD_LISTS.flatMap(([name, list]) => objectsIn(valueAt(parameter(node, name), [list])));
  const [entry] = entries.findLast(([{ name }]) => name === field) ?? [];
  if (entry) return termOf(node, entry.value ?? entry.numberValue ?? entry.stringValue);
  return passThrough(node) && node.parameters.include !== 'except' ? 'input' : undefined;
}

function originInCode(node: WorkflowNode, field: string): Term | 'input' | undefined {
  const script = codeOf(node)[0]?.script;
  if (!script) return undefined;
  const [write, ...others] = writesOf(script, field);
  if (write) {
    const tree = others.length === 0 && isUnconditional(write) && valueWritten(write);
    return tree ? { node, script, tree } : undefined;
  }
  return returnsItsInput(script) ? 'input' : undefined;
}

/** Whether every `return` builds on `...$json`. */
function returnsItsInput(script: Script): boolean {
  const copies = readsOf(script).filter(
    ({ reference, fields, place }) =>
      !reference && fields?.length === 0 && place.parent?.tree.type === 'SpreadElement',
  );
  const returns = placesIn(script, ({ tree }) => tree.type === 'ReturnStatement');
  const holdsCopy = ({ tree }: Place): boolean =>
    copies.some(({ place }) => place.tree.start! > tree.start! && place.tree.end! <= tree.end!);
  return returns.length > 0 && returns.every(holdsCopy);
}

/** The value of a variable that is declared once and never changed. */
export function onlyValueOf(script: Script, name: string): Tree | undefined {
  const [write, ...others] = placesIn(script, (place) => {
    const { tree } = place;
    return tree.type === 'Identifier' && tree.name === name && (place.key === 'id' || isChanged(place));
  });
  const declarator = write?.parent?.tree;
  return others.length === 0 && declarator?.type === 'VariableDeclarator'
    ? (declarator.init ?? undefined)
    : undefined;
}

/** The properties `field: value`, and the members `.field` that are changed. */
function writesOf(script: Script, field: string): Place[] {
  return placesIn(script, (place) => {
    const { tree, parent } = place;
    if (tree.type === 'Property') return keyOf(tree) === field && parent?.tree.type === 'ObjectExpression';
    return tree.type === 'MemberExpression' && keyOf(tree) === field && isChanged(place);
  });
}

function isChanged({ parent, key }: Place): boolean {
  return (
    parent?.tree.type === 'UpdateExpression' ||
    (parent?.tree.type === 'AssignmentExpression' && key === 'left')
  );
}

function valueWritten({ tree, parent }: Place): Tree | undefined {
  if (tree.type === 'Property' && parent?.tree.type === 'ObjectExpression') {
    const isOverwritten = parent.tree.properties.some(
      (other) => other.type === 'SpreadElement' && other.start! > tree.start!,
    );
    return isOverwritten ? undefined : tree.value;
  }
  return parent?.tree.type === 'AssignmentExpression' && parent.tree.operator === '='
    ? parent.tree.right
    : undefined;
}

const BRANCHING = new Set([
  'IfStatement',
  'ConditionalExpression',
  'LogicalExpression',
  'SwitchStatement',
  'TryStatement',
]);

function isUnconditional(place: Place): boolean {
  for (let outer = place.parent; outer; outer = outer.parent)
    if (BRANCHING.has(outer.tree.type)) return false;
  return true;
}

function placesIn(script: Script, isWanted: (place: Place) => boolean): Place[] {
  const places: Place[] = [];
  const { tree } = syntaxOf(script);
  if (!tree) return places;
  walk(tree, (place) => {
    if (isWanted(place)) places.push(place);
  });
  return places;
}
