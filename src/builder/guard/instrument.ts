// Puts a call of guards.ts at each place where a template looks at a value. It only inserts, and adds no line.
import { parse, type ESTree } from 'meriyah';
import { spanOf, walk, type Place } from '../../script/tree.ts';
import { defaultedIn, isTestForFunction, questionsIn, type Asked } from './questions.ts';

/** The global through which instrumented code reaches the guards. */
export const GUARDS = '__flowlatchGuards';

/** Text to put before and after a span. */
interface Wrap {
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly after: string;
}

/** Each insertion begins with a comment that gives its length, so that it can be taken out again. */
const MARK = /\/\*guard (\d+)\*\//;

export function hasGuards(functionText: string): boolean {
  return MARK.test(functionText);
}

export function instrument(code: string): string {
  const wraps: Wrap[] = [];
  walk(parse(code, { webcompat: true, next: true, ranges: true }), (place) => {
    const asked = isTestForFunction(place.parent?.tree) ? [] : questionsIn(place.tree);
    wraps.push(
      ...asked.flatMap((one) => aroundOperand(one, place.tree, code)),
      ...aroundDefaults(place, code),
      ...aroundCall(place.tree, code),
      ...aroundTagged(place.tree, code),
      ...aroundOptional(place.tree),
      ...markOf(place.tree),
    );
  });
  // Outer wraps were found first. At one offset, all close before any opens, and the inner ones close first.
  const ordered = wraps.sort((a, b) => a.start - b.start || b.end - a.end);
  const insertions = [
    ...ordered.toReversed().flatMap(({ start, end, after }) => (start < end ? { at: end, text: after } : [])),
    ...ordered.map(({ start, end, before, after }) => ({
      at: start,
      text: before + (start < end ? '' : after),
    })),
  ].sort((a, b) => a.at - b.at);
  const pieces = insertions.map(
    ({ at, text }, index) =>
      `${code.slice(insertions[index - 1]?.at ?? 0, at)}/*guard ${text.length}*/${text}`,
  );
  return pieces.join('') + code.slice(insertions.at(-1)?.at ?? 0);
}

/** Instrumented code as it was before. */
export function withoutGuards(code: string): string {
  const pieces = code.split(MARK);
  return pieces.map((piece, at) => (at % 2 ? '' : piece.slice(Number(pieces[at - 1] ?? 0)))).join('');
}

/** These always give a plain value, or a new object. */
const PLAIN =
  /^(?:Literal|TemplateLiteral|(?:Unary|Binary|Update|Object|Array|Function|ArrowFunction|Class)Expression)$/;

function aroundOperand({ operand, question, use }: Asked, owner: ESTree.Node, code: string): Wrap[] {
  if (PLAIN.test(operand.type)) return [];
  const [before, after] = [`${GUARDS}.ask((`, `), '${question}', '${use}')`];
  if (owner.type === 'AssignmentExpression') {
    const target = repeatable(operand, code);
    // A target that cannot be evaluated twice is checked by what the assignment gives.
    if (!target) return [{ ...spanOf(owner), before, after }];
    return [{ ...spanOf(owner), before: `(${before}${target}${after}, `, after: ')' }];
  }
  // `typeof` alone may be given a name that is not declared.
  if (use === 'typeof' && operand.type === 'Identifier')
    return [
      {
        ...spanOf(operand),
        before: `(typeof ${operand.name} === 'undefined' ? void 0 : ${before}`,
        after: `${after})`,
      },
    ];
  return [{ ...spanOf(operand), before, after }];
}

/** The text of a name or a path, which can be evaluated a second time. */
function repeatable(tree: ESTree.Node, code: string): string | undefined {
  let isPath = true;
  walk(tree, ({ tree: { type } }) => {
    isPath &&= /^(?:(?:Private)?Identifier|Literal|(?:Member|This|Chain|Sequence)Expression)$/.test(type);
    return isPath;
  });
  const text = isPath ? code.slice(tree.start, tree.end) : '\n';
  return text.includes('\n') ? undefined : `(${text})`;
}

/** A default value is passed over for a field, so its variable is checked once it is bound. */
function aroundDefaults({ tree, parent }: Place, code: string): Wrap[] {
  const checks = patternsOf(tree)
    .flatMap(defaultedIn)
    .flatMap((target) => repeatable(target, code) ?? [])
    .map((target) => `${GUARDS}.ask(${target}, 'presence', 'a default value')`)
    .join(', ');
  if (!checks) return [];
  if (tree.type === 'AssignmentExpression')
    return [{ ...spanOf(tree), before: '[', after: `, ${checks}][0]` }];
  if (tree.type === 'VariableDeclarator')
    return parent?.key === 'left' ? [] : [{ ...spanOf(tree), before: '', after: `, {} = [${checks}]` }];
  const { body } = tree as { body: ESTree.Node };
  const { start, end } = spanOf(body);
  if (body.type === 'BlockStatement' && 'params' in tree)
    return [{ start: start + 1, end, before: `${checks};`, after: '' }];
  return 'params' in tree
    ? [{ start, end, before: `(${checks}, `, after: ')' }]
    : [{ start, end, before: `{${checks};`, after: '}' }];
}

function patternsOf(tree: ESTree.Node): readonly ESTree.Node[] {
  if ('params' in tree) return tree.params;
  if (tree.type === 'VariableDeclarator') return [tree.id];
  if (tree.type === 'AssignmentExpression') return [tree.left];
  if (tree.type === 'CatchClause') return tree.param ? [tree.param] : [];
  if (tree.type !== 'ForOfStatement') return [];
  return tree.left.type === 'VariableDeclaration' ? tree.left.declarations.map(({ id }) => id) : [tree.left];
}

/** From the end of a callee to the start of its arguments. */
const OPENING = /(?:[\s)]|\?\.|\/\*[^]*?\*\/|\/\/.*)*\(/y;

/** `a.b(x)` becomes `a.b(...guards.call(a, 'b', [x]))`, so the call itself stays as it is. */
function aroundCall(tree: ESTree.Node, code: string): Wrap[] {
  if (tree.type !== 'CallExpression' && tree.type !== 'NewExpression') return [];
  const callee = tree.callee as ESTree.Node;
  OPENING.lastIndex = callee.end!;
  if (!OPENING.test(code) || OPENING.lastIndex >= tree.end!) return [];
  const isMethod = callee.type === 'MemberExpression';
  const subject = isMethod ? callee.object : callee;
  const key = !isMethod
    ? 'undefined'
    : callee.computed
      ? repeatable(callee.property, code)
      : nameOf(callee.property);
  const repeated = repeatable(subject, code);
  if (!key || subject.type === 'Super') return [];
  const before = `...${GUARDS}.call(${repeated ?? `${GUARDS}.held`}, ${key}, [`;
  const list = { start: OPENING.lastIndex, end: tree.end! - 1, before, after: '])' };
  if (repeated) return [list];
  // Brackets around a part of `a?.b.c` end its short circuit, so a `?.` after them takes it up again.
  const holding = isInOptionalChain(subject)
    ? { before: `${GUARDS}.hold((`, after: '))?.it' }
    : { before: `(${GUARDS}.held = (`, after: '))' };
  return [{ ...spanOf(subject), ...holding }, list];
}

function nameOf(property: ESTree.Node): string | undefined {
  return property.type === 'Identifier' ? `'${property.name}'` : undefined;
}

function isInOptionalChain(tree: ESTree.Node): boolean {
  if (tree.type === 'MemberExpression') return tree.optional || isInOptionalChain(tree.object);
  return tree.type === 'CallExpression' && (tree.optional || isInOptionalChain(tree.callee as ESTree.Node));
}

function aroundTagged(tree: ESTree.Node, code: string): Wrap[] {
  if (tree.type !== 'TaggedTemplateExpression') return [];
  // A tag that cannot be evaluated twice goes unchecked.
  const before = `${GUARDS}.tagged(${repeatable(tree.tag, code)}, (`;
  return tree.quasi.expressions.map((value) => ({ ...spanOf(value), before, after: '))' }));
}

/** An empty insertion, by which even a function that needs no guard is known to have been looked at. */
function markOf(tree: ESTree.Node): Wrap[] {
  const body = 'params' in tree ? tree.body : tree.type === 'ClassBody' && tree;
  return body ? [{ start: body.start!, end: body.start!, before: '', after: '' }] : [];
}

function aroundOptional(tree: ESTree.Node): Wrap[] {
  if (tree.type !== 'MemberExpression' || !tree.optional) return [];
  // Just before a `?.`, brackets change nothing.
  return [{ ...spanOf(tree.object), before: `${GUARDS}.optional((`, after: '))' }];
}
