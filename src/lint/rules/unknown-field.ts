import { missingFieldsAt, type MissingField } from '../../analysis/shape/gaps.ts';
import { groupBy } from '../../common/group-by.ts';
import { locationOf } from '../../nodes/sites.ts';
import { spanOf } from '../../script/tree.ts';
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
and through the nodes that pass items on. A read with a fallback, or one that only tests for presence, is fine.

Under \`team\` a missing field is reported where it is first read, together with the others that the node misses there.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: saving('={{ $json.output }}'), good: saving('={{ $json.text }}') },
  check({ steps }, { preset }) {
    const missing = steps.flatMap(missingFieldsAt);
    return (preset === 'team' ? byCause(missing) : missing.map((one) => [one])).map(toProblem);
  },
} satisfies Rule;

/** Each field that an item lacks is reported once, at the node that misses the most of it. */
function byCause(missing: readonly MissingField[]): MissingField[][] {
  return groups(missing, ({ shape }) => shape).flatMap((ofShape) => {
    const byReader = groups(ofShape, ({ site }) => site.node).sort(mostFirst);
    const firstReads = groups(byReader.flat(), ({ field }) => field).map(([first]) => first!);
    return groups(firstReads, ({ site }) => site.node);
  });
}

/** The fields break a tie, so that the order and the names of the nodes change no count. */
function mostFirst(a: readonly MissingField[], b: readonly MissingField[]): number {
  const fieldsOf = (reads: readonly MissingField[]): string => reads.map(({ field }) => field).join();
  return b.length - a.length || Number(fieldsOf(a) > fieldsOf(b)) - Number(fieldsOf(a) < fieldsOf(b));
}

function groups(missing: readonly MissingField[], keyOf: (one: MissingField) => unknown): MissingField[][] {
  return [...groupBy(missing, keyOf).values()];
}

function toProblem(missing: readonly MissingField[]): Problem {
  const { site, read, source, known } = missing[0]!;
  const holder = source ? `the output of "${source.name}"` : 'its input';
  return {
    node: site.node,
    ...locationOf(site, spanOf(read.place.tree)),
    message: `"${site.node.name}" reads ${listed(missing.map(({ field }) => field))}, which ${holder} does not have`,
    fix: fixFor(known),
  };
}

const MOST_LISTED = 8;

function listed(names: readonly string[]): string {
  return [...names.slice(0, MOST_LISTED), ...(names.length > MOST_LISTED ? ['…'] : [])].join(', ');
}

function fixFor(known: readonly string[] | undefined): string {
  if (!known) return 'that value is plain text, with no fields inside: parse it first';
  if (known.includes('body') && known.includes('webhookUrl'))
    return 'what a webhook is sent is inside body: write .body before the field';
  const elsewhere = "read it from the node that has it, with $('Name').item.json";
  if (known.length === 0) return `no fields arrive here: add it with Edit Fields, or ${elsewhere}`;
  return `use a field that is there (${listed(known)}), or ${elsewhere}`;
}
