import type { ESTree } from 'meriyah';
import { syntaxOf, type Script } from '../script/script.ts';
import { constantOf, keyOf, type Tree } from '../script/tree.ts';
import { builtin, cut, isDeepCopy, seeksJson, testOf } from './calls.ts';
import { isCallable, Scope, type Callable } from './scope.ts';
import {
  becoming,
  CLEAN,
  fieldOf,
  join,
  marked,
  objectOf,
  OWN,
  union,
  withField,
  type Mark,
  type Value,
} from './value.ts';

/** The items that a script can read. */
export interface Inputs {
  readonly item: Value;
  itemOf(nodeName: string): Value;
}

const MOST_STEPS = 20_000;
const DEEPEST = 150;
const COMPARISONS = new Set(['==', '===', '!=', '!==', '<', '<=', '>', '>=', 'in']);
const ITERATORS = new Set(['map', 'flatMap', 'forEach', 'filter', 'find', 'some', 'every', 'sort', 'reduce']);

const asItem = (json: Value): Value => objectOf(new Map([['json', json]]));

/** One pass over a script with marks in place of data. Every branch is taken, and each loop once. */
export class Trace {
  result = CLEAN;
  /** The replies and answers whose content the script tests. */
  tested: readonly Mark[] = [];
  /** Those for which a failed test stops the item. */
  enforced: readonly Mark[] = [];
  parsed: readonly Mark[] = [];
  /** What goes into the script's own HTTP requests. */
  sent: readonly Mark[] = [];
  /** A parse of something that was cut out of a reply. */
  fished?: { readonly tree: Tree; readonly mark: Mark };
  /** The script is Python, does not parse, or is too large to follow. */
  isOpaque: boolean;

  readonly #text: string;
  readonly #inputs: Inputs;
  readonly #scope = new Scope();
  readonly #running = new Set<Callable>();
  #item: Value;
  /** What the innermost `if` tests. Undefined where the code always runs. */
  #condition: readonly Mark[] | undefined;
  #steps = 0;
  #depth = 0;

  constructor(script: Script, inputs: Inputs) {
    this.#text = script.text;
    this.#inputs = inputs;
    this.#item = inputs.item;
    const statement = syntaxOf(script).tree?.body.at(-1);
    this.isOpaque = !statement;
    if (statement?.type !== 'FunctionDeclaration') this.result = this.#visit(statement);
    else {
      const items = this.#call(statement, []);
      const returned = items.fields?.get('json') ?? items;
      // Code often changes its items in a loop, and returns the list that it began with.
      this.result = returned === inputs.item ? this.#item : returned;
    }
  }

  #visit(tree: Tree | null | undefined): Value {
    if (!tree) return CLEAN;
    this.isOpaque ||= this.#steps++ > MOST_STEPS || this.#depth > DEEPEST;
    if (this.isOpaque) return CLEAN;
    this.#depth++;
    const value = this.#expression(tree);
    this.#depth--;
    return value;
  }

  #expression(tree: Tree): Value {
    switch (tree.type) {
      case 'Literal':
        return OWN;
      case 'Identifier':
        return this.#scope.variables.get(tree.name) ?? this.#global(tree.name);
      case 'MemberExpression':
        return this.#member(tree);
      case 'CallExpression':
      case 'NewExpression':
        return this.#invoke(tree);
      case 'ObjectExpression':
        return this.#object(tree);
      case 'ArrayExpression':
        return tree.elements.reduce((list, one) => join(list, this.#visit(one)), OWN);
      case 'TemplateLiteral':
        return builtin('')(
          CLEAN,
          tree.expressions.map((part) => this.#visit(part)),
        );
      case 'LogicalExpression':
        return join(this.#visit(tree.left), this.#visit(tree.right));
      case 'BinaryExpression':
        return this.#binary(tree);
      case 'ConditionalExpression':
        return this.#choice(tree);
      case 'AssignmentExpression':
        return this.#assign(tree.left, this.#visit(tree.right), tree.operator !== '=');
      case 'UnaryExpression':
        return marked(testOf(this.#visit(tree.argument)), true);
      case 'ChainExpression':
      case 'ExpressionStatement':
        return this.#visit(tree.expression);
      case 'AwaitExpression':
      case 'SpreadElement':
        return this.#visit(tree.argument);
      default:
        this.#statement(tree);
        return CLEAN;
    }
  }

  #statement(tree: Tree): void {
    switch (tree.type) {
      case 'BlockStatement':
        for (const one of tree.body)
          if (one.type === 'FunctionDeclaration') this.#scope.functions.set(one.id!.name, one);
        for (const one of tree.body) this.#visit(one);
        return;
      case 'VariableDeclaration':
        return tree.declarations.forEach((one) => this.#scope.declare(one, this.#visit(one.init)));
      case 'ReturnStatement':
        this.result = join(this.result, this.#visit(tree.argument));
        return;
      case 'ThrowStatement':
        this.enforced = union(this.enforced, this.#condition ?? []);
        return;
      case 'IfStatement':
        return this.#under(this.#test(tree.test), [tree.consequent, tree.alternate]);
      case 'SwitchStatement':
        return this.#under(
          this.#test(tree.discriminant),
          tree.cases.flatMap((one) => one.consequent),
        );
      case 'TryStatement':
        return this.#attempt(tree);
      case 'ForOfStatement':
        this.#scope.bind(
          tree.left.type === 'VariableDeclaration' ? tree.left.declarations[0]!.id : tree.left,
          this.#visit(tree.right),
        );
        return this.#under([], [tree.body]);
      case 'ForStatement':
      case 'ForInStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
        return this.#under([], [tree.body]);
      default:
    }
  }

  #global(name: string): Value {
    if (name === '$json') return this.#item;
    return name === '$input' || name === 'items' || name === 'item' ? asItem(this.#item) : CLEAN;
  }

  #member(tree: ESTree.MemberExpression): Value {
    const key = keyOf(tree);
    if (tree.object.type === 'Identifier' && tree.object.name === '$node')
      return asItem(this.#inputs.itemOf(String(key)));
    const object = this.#visit(tree.object);
    // Looking a reply up in a table of the code's own tests it.
    if (key === undefined)
      return object.marks.length > 0
        ? object
        : join(object, marked(becoming('verdict', this.#visit(tree.property).marks)));
    if (key === 'length') return marked(testOf(object, 'verdict'), object.own);
    return typeof key === 'number' || (key === 'item' && object.fields?.has('json'))
      ? object
      : fieldOf(object, key);
  }

  #object({ properties }: ESTree.ObjectExpression): Value {
    const fields = new Map<string, Value>();
    let { marks } = CLEAN;
    for (const property of properties) {
      if (property.type === 'Property') fields.set(String(keyOf(property)), this.#visit(property.value));
      else {
        const other = this.#visit(property);
        marks = union(marks, other.marks);
        other.fields?.forEach((field, key) => fields.set(key, field));
      }
    }
    return objectOf(fields, marks);
  }

  #binary({ left, operator, right }: ESTree.BinaryExpression): Value {
    const sides = [this.#visit(left), this.#visit(right)];
    if (!COMPARISONS.has(operator)) return builtin(operator === '+' ? '' : 'Number')(CLEAN, sides);
    const isPresence = /^(?:null|undefined|''|"")$/.test(this.#source(right));
    const verdict = isPresence ? marked(testOf(sides[0]!), true) : builtin('test')(CLEAN, sides);
    this.tested = union(this.tested, testOf(verdict));
    return verdict;
  }

  #choice({ test, consequent, alternate }: ESTree.ConditionalExpression): Value {
    const tested = this.#test(test);
    // `allowed.includes(x) ? x : 'other'` can only give one of the code's own values.
    const isFromList = this.#source(test).endsWith(`.includes(${this.#source(consequent)})`);
    const chosen = join(isFromList ? OWN : this.#visit(consequent), this.#visit(alternate));
    return chosen === OWN ? marked(tested, true) : chosen;
  }

  #test(tree: Tree): readonly Mark[] {
    const value = this.#visit(tree);
    const marks = testOf(value);
    this.tested = union(this.tested, marks);
    // A flag or a list of problems stands for the tests before it.
    return marks.length === 0 && value.own && this.#source(tree).includes('.length') ? this.tested : marks;
  }

  #under(condition: readonly Mark[], branches: readonly (Tree | null | undefined)[]): void {
    const outer = this.#condition;
    this.#condition = union(outer ?? [], condition);
    if (branches[0] && /^(?:\{\s*)?(?:continue|return \[\])/.test(this.#source(branches[0])))
      this.enforced = union(this.enforced, condition);
    for (const branch of branches) this.#visit(branch);
    this.#condition = outer;
  }

  #attempt({ block, handler, finalizer }: ESTree.TryStatement): void {
    const before = this.enforced;
    this.#visit(block);
    if (handler) {
      const caught = this.enforced;
      this.enforced = before;
      if (handler.param) this.#scope.bind(handler.param, OWN);
      this.#under(caught, [handler.body]);
    }
    this.#visit(finalizer);
  }

  #assign(target: Tree, assigned: Value, adds: boolean): Value {
    const value = adds || this.#condition ? join(this.#visit(target), assigned) : assigned;
    this.#store(target, value);
    return value;
  }

  #store(target: Tree, value: Value): void {
    if (target.type !== 'MemberExpression') return this.#scope.bind(target, value);
    const key = keyOf(target);
    const object = this.#visit(target.object);
    const isInput = object !== CLEAN && (object === this.#inputs.item || object === this.#item);
    const changed =
      typeof key === 'string' ? withField(isInput ? this.#item : object, [key], value) : join(object, value);
    if (isInput) this.#item = changed;
    if (!this.isOpaque) this.#store(target.object, changed);
  }

  #invoke(tree: ESTree.CallExpression | ESTree.NewExpression): Value {
    const callee = tree.callee as Tree;
    const [first] = tree.arguments;
    const isMethod = callee.type === 'MemberExpression';
    const name = isMethod ? String(keyOf(callee)) : this.#source(callee);
    if (name === '$' || name === '$items')
      return asItem(first ? this.#inputs.itemOf(String(constantOf(first))) : this.#item);
    if (isDeepCopy(name, first)) return this.#visit(first.arguments[0]);
    const target = isMethod ? this.#visit(callee.object) : CLEAN;
    if (ITERATORS.has(name) && isMethod) return this.#iterate(name, target, tree.arguments);

    const args = tree.arguments.map((arg) => this.#visit(arg));
    const own = isMethod
      ? undefined
      : (this.#scope.functions.get(name) ?? (isCallable(callee) ? callee : undefined));
    if (own) return this.#call(own, args);
    if (name === 'parse' || name === 'parseJson') return this.#parse(tree, args[0] ?? target);
    if (isMethod && (name === 'push' || name === 'add'))
      return this.#assign(callee.object, args.reduce(join, CLEAN), true);

    const result = builtin(name)(target, args);
    if (/^(?:fetch$|httpRequest|request$)/.test(name)) {
      if (/POST|PUT|PATCH|DELETE/i.test(this.#source(tree))) this.sent = union(this.sent, result.marks);
      return CLEAN;
    }
    if (result.marks.length === 0) return result;
    if (name === 'slice' || name === 'substring' || name === 'substr')
      return args.some(({ marks }) => marks.some(({ kind }) => kind === 'status')) ? cut(target) : target;
    const pattern = this.#source(isMethod && name === 'exec' ? callee.object : first);
    if (seeksJson(name, this.#source(this.#scope.literals.get(pattern)) || pattern))
      return name.endsWith('ndexOf') ? marked(becoming('status', target.marks)) : cut(result);
    if (pattern.includes('```')) return OWN;
    this.tested = union(
      this.tested,
      result.marks.filter(({ kind }) => kind === 'verdict'),
    );
    return result;
  }

  #parse(tree: Tree, text: Value): Value {
    const mark = text.marks.find(({ kind }) => kind === 'cut');
    if (mark) this.fished ??= { tree, mark };
    this.parsed = union(this.parsed, text.marks);
    return marked(becoming('field', text.marks));
  }

  #iterate(name: string, list: Value, [callback, start]: readonly Tree[]): Value {
    const callable =
      callback && isCallable(callback) ? callback : this.#scope.functions.get(this.#source(callback));
    if (!callable) return list;
    const result = this.#call(callable, name === 'reduce' ? [this.#visit(start), list] : [list]);
    if (name === 'map' || name === 'flatMap' || name === 'reduce') return result;
    const tests = testOf(result);
    this.tested = union(this.tested, tests);
    if (name === 'filter' && list.fields) this.enforced = union(this.enforced, tests);
    return name === 'some' || name === 'every' ? marked(tests, true) : join(list, marked(tests));
  }

  #call(callable: Callable, args: readonly Value[]): Value {
    if (this.#running.has(callable)) return args.reduce(join, CLEAN);
    this.#running.add(callable);
    const outer = this.result;
    const hidden = callable.params.map((param) => this.#scope.variables.get(this.#source(param)));
    callable.params.forEach((param, at) => this.#scope.bind(param, args[at] ?? CLEAN));
    this.result = CLEAN;
    const body = this.#visit(callable.body);
    const returned = join(this.result, body);
    this.result = outer;
    callable.params.forEach((param, at) => hidden[at] && this.#scope.bind(param, hidden[at]));
    this.#running.delete(callable);
    return returned;
  }

  #source(tree: Tree | undefined): string {
    return tree ? this.#text.slice(tree.start, tree.end) : '';
  }
}
