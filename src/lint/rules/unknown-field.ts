import { parameter } from '../../workflow/catalog/parameters.ts';
import { exitsOf, testsPresence } from '../../workflow/flow/conditions.ts';
import { mainInputs } from '../../workflow/graph.ts';
import { valueAt } from '../../workflow/json.ts';
import { plainRead, readsOf, type Read } from '../../workflow/script/reads.ts';
import { mentionsOnly } from '../../workflow/script/references.ts';
import { codeOf, expressionsOf, locationOf, type Site } from '../../workflow/script/sites.ts';
import { spanOf, type Place } from '../../workflow/script/tree.ts';
import { gapIn, type Shape } from '../../workflow/shape/fields.ts';
import { shapeArriving, shapeLeaving } from '../../workflow/shape/shape.ts';
import type { WorkflowNode } from '../../workflow/workflow.ts';
import { asked, ASKING, save } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const saving = (value: string) => ({
  nodes: { ...asked, Save: save(value) },
  routes: [...ASKING, 'Ask > Save'],
});

export default {
  id: 'unknown-field',
  summary: 'A read of a field that an input of fully known shape lacks.',
  reason: `n8n gives an empty value for a field that is not there, so a misspelt name fills a column with nothing.

The shape is known after Edit Fields, chains, agents, Aggregate, some triggers, and Code that writes its items out,
and through the nodes that pass items on. A read with a fallback, or one that only tests for presence, is fine.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: saving('={{ $json.output }}'), good: saving('={{ $json.text }}') },
  *check({ nodes }) {
    for (const node of nodes) if (!node.disabled && mainInputs(node).length > 0) yield* problemsAt(node);
  },
} satisfies Rule;

const MOST_LISTED = 8;

function* problemsAt(node: WorkflowNode): Iterable<Problem> {
  const { byName } = node.workflow;
  const missing = new Map<string, Problem | undefined>();
  for (const site of [...expressionsOf(node), ...codeOf(node)]) {
    if (isSurelyFine(site)) continue;
    for (const read of readsOf(site.script)) {
      const source = read.reference && byName.get(read.reference.name ?? '');
      if (!read.fields || (read.reference && !source)) continue;
      const gap = gapIn(source ? shapeLeaving(source) : shapeArriving(node), read.fields);
      if (!gap || parameter(node, site.keys[0] as string) === undefined) continue;

      const field = read.fields.slice(0, gap.at + 1).join('.');
      const holder = source ? `the output of "${source.name}"` : 'its input';
      const message = `"${node.name}" reads ${field}, which ${holder} does not have`;
      if (expectsGap(site, read)) missing.set(message, undefined);
      else if (!missing.has(message))
        missing.set(message, {
          node,
          ...locationOf(site, spanOf(read.place.tree)),
          message,
          fix: fixFor(gap.known),
        });
    }
  }
  for (const problem of missing.values()) if (problem) yield problem;
}

/** Clears most scripts by their text alone, which spares parsing them. */
function isSurelyFine({ node, script: { text } }: Site): boolean {
  const shapeOf = (name: string): Shape => {
    const source = node.workflow.byName.get(name);
    return source && shapeLeaving(source);
  };
  const plain = plainRead(text);
  if (plain) return !gapIn(plain.nodeName ? shapeOf(plain.nodeName) : shapeArriving(node), plain.fields);
  if (!/json[.[]/.test(text)) return true;
  return !(READS_INPUT.test(text) && shapeArriving(node)) && mentionsOnly(text, (name) => !shapeOf(name));
}

const READS_INPUT = /\$json[.[]|\$input\.(?!all\(\)[^[])|\bitems\[|\bitem\.json/;

function fixFor(known: readonly string[] | undefined): string {
  if (!known) return 'that value is plain text, with no fields inside: parse it first';
  const elsewhere = "read it from the node that has it, with $('Name').item.json";
  if (known.length === 0) return `no fields arrive here: add it with Edit Fields, or ${elsewhere}`;
  return `use a field that is there (${known.slice(0, MOST_LISTED).join(', ')}${known.length > MOST_LISTED ? ', …' : ''}), or ${elsewhere}`;
}

function expectsGap({ node, keys, script }: Site, { place, rest }: Read): boolean {
  const setting = valueAt(node.parameters, keys);
  if (
    exitsOf(node).some(({ conditions }) =>
      conditions.some((one) => one.left === setting && testsPresence(one)),
    )
  )
    return true;
  if (/^\?\.|^\.is(?:Not)?Empty/.test(script.text.slice(place.tree.end, place.tree.end! + 12))) return true;
  for (let inner: Place = rest.at(-1)?.place ?? place; inner.parent; inner = inner.parent) {
    const { tree } = inner.parent;
    if (inner.key === 'test' || (inner.key === 'left' && tree.type === 'AssignmentExpression')) return true;
    if (/^(?:Logical|Unary|Conditional)/.test(tree.type)) return true;
    // Code may test a variable long after it sets it.
    if (tree.type === 'VariableDeclarator') return inner === place && isTested(script.text, tree.id);
    if (/Statement$|Function/.test(tree.type)) break;
  }
  return /\$if|[!=]= ?(?:undefined|null)/.test(script.language === 'expression' ? script.text : '');
}

function isTested(code: string, variable: Place['tree']): boolean {
  const name = code.slice(variable.start, variable.end);
  return [`!${name}`, `(${name})`, `${name} ||`, `${name} ?`, `${name} &&`, `typeof ${name}`].some((test) =>
    code.includes(test),
  );
}
