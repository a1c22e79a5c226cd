import { valueAt } from '../../common/json.ts';
import type { Site } from '../../nodes/sites.ts';
import type { Read } from '../../script/reads.ts';
import type { Place, Tree } from '../../script/tree.ts';
import { exitsOf, testsPresence } from '../flow/conditions.ts';

const ASKS_FIRST = /^\?\.|^\.is(?:Not)?Empty/;
const HELPER_OR_TEST = /\$if|[!=]= ?(?:undefined|null)/;

/** Whether a read is ready for a field that is not there: it has a default, or only tests for presence. */
export function hasFallback(site: Site, read: Read): boolean {
  const { text, language } = site.script;
  const end = read.place.tree.end!;
  return (
    ASKS_FIRST.test(text.slice(end, end + '.isNotEmpty'.length)) ||
    (language === 'expression' && HELPER_OR_TEST.test(text)) ||
    isPresenceCondition(site) ||
    isInTest(text, read)
  );
}

function isPresenceCondition({ node, keys }: Site): boolean {
  const setting = valueAt(node.parameters, keys);
  return exitsOf(node).some(({ conditions }) =>
    conditions.some((one) => one.left === setting && testsPresence(one)),
  );
}

function isInTest(code: string, { place, rest }: Read): boolean {
  for (let inner: Place = rest.at(-1)?.place ?? place; inner.parent; inner = inner.parent) {
    const { tree } = inner.parent;
    if (inner.key === 'test' || (inner.key === 'left' && tree.type === 'AssignmentExpression')) return true;
    if (/^(?:Logical|Unary|Conditional)/.test(tree.type)) return true;
    // Code may test a variable long after it sets it.
    if (tree.type === 'VariableDeclarator') return inner === place && isTested(code, tree.id);
    if (/Statement$|Function/.test(tree.type)) break;
  }
  return false;
}

function isTested(code: string, variable: Tree): boolean {
  const name = code.slice(variable.start, variable.end);
  const tests = [`!${name}`, `(${name})`, `${name} ||`, `${name} ?`, `${name} &&`, `typeof ${name}`];
  return tests.some((test) => code.includes(test));
}
