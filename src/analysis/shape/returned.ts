import type { ESTree } from 'meriyah';
import { placesOf } from '../../script/globals.ts';
import { syntaxOf, type Script } from '../../script/script.ts';
import { keyOf, stepsAfter, walk, type Place, type Tree } from '../../script/tree.ts';
import { anyOf, type Field, type Shape } from './fields.ts';

/** The fields that code writes out, and whether they are spread over those of its input. */
export interface Returned {
  readonly fields: Shape;
  readonly keepsInput: boolean;
}

/** A value that the code returns, and the name that the input item has there. */
interface Result {
  readonly tree: Tree | null | undefined;
  readonly item?: string;
}

const MOST_RESULTS = 100;
const DEEPEST = 3;

/** What a Code node returns, if it writes every item out as an object literal. */
export function returnedBy(script: Script): Returned | undefined {
  const [wrapper] = syntaxOf(script).tree?.body ?? [];
  if (wrapper?.type !== 'FunctionDeclaration') return undefined;

  const items: Returned[] = [];
  const results: Result[] = resultsOf(wrapper).map((tree) => ({ tree }));
  for (const result of results) {
    if (result.tree?.type === 'ObjectExpression') {
      const item = itemIn(script, result.tree, result.item);
      if (!item) return undefined;
      items.push(item);
    } else {
      const parts = partsOf(script, result);
      if (!parts || results.length + parts.length > MOST_RESULTS) return undefined;
      results.push(...parts);
    }
  }
  const keepsInput = items.some((item) => item.keepsInput);
  if (keepsInput && (!items.every((item) => item.keepsInput) || mayChangeInput(wrapper))) return undefined;
  return { fields: anyOf(items.map(({ fields }) => fields)), keepsInput };
}

type Callable = ESTree.FunctionDeclaration | ESTree.FunctionExpression | ESTree.ArrowFunctionExpression;

function resultsOf({ body }: Callable): (Tree | null)[] {
  if (body?.type !== 'BlockStatement') return [body ?? null];
  const results: (Tree | null)[] = [];
  walk(body, ({ tree }) => {
    if (tree.type === 'ReturnStatement') results.push(tree.argument);
    return HOLDS_STATEMENTS.test(tree.type);
  });
  return results;
}

const HOLDS_STATEMENTS = /^(?:Block|If|Try|Catch|For|While|DoWhile|Switch|Labeled)/;

/** The items that a list, a choice or a variable stands for. */
function partsOf(script: Script, { tree, item }: Result): Result[] | undefined {
  const within = (trees: readonly (Tree | null)[]): Result[] => trees.map((part) => ({ tree: part, item }));
  if (!tree || (tree.type === 'Literal' && tree.value === null)) return [];
  if (tree.type === 'ArrayExpression') return within(tree.elements);
  if (tree.type === 'ConditionalExpression') return within([tree.consequent, tree.alternate]);
  if (tree.type === 'Identifier') {
    const contents = contentsOf(script, tree.name);
    return contents && within(contents);
  }
  if (tree.type !== 'CallExpression' || tree.callee.type !== 'MemberExpression') return undefined;
  const callee = tree.callee as ESTree.MemberExpression;
  const [callback] = tree.arguments;
  if (keyOf(callee) !== 'map' || callback?.type !== 'ArrowFunctionExpression') return undefined;
  const [first] = callback.params;
  const isOverInput = sourceOf(script, callee.object) === '$input.all()';
  const name = isOverInput && first?.type === 'Identifier' ? first.name : undefined;
  return resultsOf(callback).map((part) => ({ tree: part, item: name }));
}

/** What a variable starts as and what is pushed onto it, if nothing else can change it. */
function contentsOf(script: Script, name: string): Tree[] | undefined {
  const contents: Tree[] = [];
  for (const place of placesOf(script, name)) {
    const holder = place.parent!.tree;
    const [method, call] = stepsAfter(place);
    if (holder.type === 'VariableDeclarator' && place.key === 'id' && holder.init) contents.push(holder.init);
    else if (method?.key === 'push' && call?.call) contents.push(...call.call);
    else if (holder.type !== 'ReturnStatement' && method?.key !== 'length') return undefined;
  }
  return contents.length > 0 ? contents : undefined;
}

function itemIn(script: Script, literal: ESTree.ObjectExpression, item?: string): Returned | undefined {
  const json = literal.properties.find((entry) => entry.type === 'Property' && keyOf(entry) === 'json');
  const object = json?.type === 'Property' ? json.value : literal;
  if (object.type !== 'ObjectExpression') return undefined;

  const [first, ...others] = object.properties;
  const spread = first?.type === 'SpreadElement' ? sourceOf(script, first.argument) : '';
  const keepsInput = ['$json', '$input.item.json', `${item}.json`].includes(spread);
  const fields = fieldsIn(keepsInput ? others : object.properties, 0);
  return fields && { fields, keepsInput };
}

function fieldsIn(properties: readonly Tree[], depth: number): Shape {
  const fields = new Map<string, Field>();
  for (const property of properties) {
    const key = property.type === 'Property' ? keyOf(property) : undefined;
    if (key === undefined) return undefined;
    const { value } = property as ESTree.Property;
    const isNested = value.type === 'ObjectExpression' && depth < DEEPEST;
    fields.set(
      String(key),
      isNested ? { type: 'object', inside: fieldsIn(value.properties, depth + 1) } : {},
    );
  }
  return fields;
}

function mayChangeInput(code: Tree): boolean {
  let changes = false;
  walk(code, ({ tree, key, parent }: Place) => {
    if (tree.type !== 'MemberExpression') return;
    changes ||= (key === 'left' && parent!.tree.type === 'AssignmentExpression') || keyOf(tree) === 'assign';
  });
  return changes;
}

function sourceOf({ text }: Script, tree: Tree): string {
  return text.slice(tree.start, tree.end);
}
