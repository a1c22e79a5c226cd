// Holds a run against what a scenario expects of it.
import { groupBy } from '../common/group-by.ts';
import { isObject, own, type Json, type JsonPath } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { tablesOf } from '../nodes/tables.ts';
import type { RunResult, Step } from '../run/types.ts';
import { outputNamed } from './branches.ts';
import { nodesRun, stepsIn } from './coverage.ts';
import { parting, type Evidence, type Pick } from './parting.ts';
import { differences, namesTests } from './pattern.ts';
import type { Expectation } from './schema.ts';

export interface Failure {
  /** Where the run and the scenario part. Null if it is about the whole run. */
  readonly node: string | null;
  /** What was compared, such as "item 1: status". */
  readonly what: string;
  readonly expected: Json;
  /** Left out for a field that is not there. */
  readonly got?: Json;
  readonly hint?: string;
  /** The parts of `expect` that do not hold. */
  readonly paths: readonly JsonPath[];
}

/** What does not hold, in the order of the run. */
export function judge(
  expect: Expectation,
  result: RunResult,
  workflow: Workflow,
  pick: Pick = (name) => [name],
): Failure[] {
  const evidence = { result, workflow, pick, steps: groupBy(result.route, ({ node }) => node) };
  const ending = endingFailures(expect, evidence);
  // All else that is missing follows from a run that broke off.
  if (ending.length > 0 && result.status === 'error') return ending;
  const order = new Map([...evidence.steps.keys()].map((node, at) => [node, at]));
  const placeOf = ({ node }: Failure): number => order.get(node ?? '') ?? order.size;
  return [...ending, ...CHECKS.flatMap((check) => check(expect, evidence))].sort(
    (a, b) => placeOf(a) - placeOf(b),
  );
}

type Check = (expect: Expectation, evidence: Evidence) => Failure[];

const endingFailures: Check = (
  { error: wanted, status = wanted ? 'error' : 'success' },
  { result, pick },
) => {
  const { error, route } = result;
  const node = error?.node ?? route.at(-1)?.node ?? null;
  if (result.status !== status) {
    const hint =
      result.status === 'waiting'
        ? 'give this node an answer to go on, or expect `status: waiting`'
        : error?.message;
    return [{ node, what: 'status', expected: status, got: result.status, hint, paths: [['status']] }];
  }
  if (!error) return [];
  // n8n has no such limit, and would go on.
  if (error.kind === 'limit' && wanted?.message === undefined)
    return [{ node, what: 'error', expected: 'an error of a node', got: error.message, paths: [['status']] }];
  const { node: name, message } = wanted ?? {};
  if (name !== undefined && !pick(name).includes(error.node))
    return [
      {
        node,
        what: 'the node that fails',
        expected: name,
        got: node,
        hint: error.message,
        paths: [['error', 'node']],
      },
    ];
  return message === undefined
    ? []
    : compared(message, error.message, { node, path: ['error', 'message'], what: 'error' });
};

const routeFailures: Check = ({ reaches = [], skips = [] }, evidence) => [
  ...reaches.flatMap((name, at) =>
    hasRun(name, evidence)
      ? []
      : {
          ...parting(name, evidence),
          what: `"${name}"`,
          expected: 'reached',
          got: 'not reached',
          paths: [['reaches', at]],
        },
  ),
  ...skips.flatMap((name, at) =>
    hasRun(name, evidence)
      ? { node: name, what: `"${name}"`, expected: 'not reached', got: 'reached', paths: [['skips', at]] }
      : [],
  ),
];

const outputFailures: Check = ({ outputs = {} }, evidence) =>
  Object.entries(outputs).flatMap(([name, expected]) => {
    const items = stepsOf(name, evidence).flatMap((step) => step.outputs.flat());
    return compared(expected, items, {
      ...parting(name, evidence),
      path: ['outputs', name],
      what: `output of "${name}"`,
      entry: 'item',
    });
  });

const branchFailures: Check = ({ branches = {} }, evidence) =>
  Object.entries(branches).flatMap(([name, outputs]) =>
    Object.entries(outputs).flatMap(([label, expected]) => {
      const items = stepsOf(name, evidence).flatMap((step) => {
        const node = evidence.workflow.byName.get(step.node);
        return (node && step.outputs[outputNamed(node, label)]) ?? [];
      });
      const what = `"${label}" output of "${name}"`;
      return compared(expected, items, {
        ...parting(name, evidence),
        path: ['branches', name, label],
        what,
        entry: 'item',
      });
    }),
  );

const modelFailures: Check = ({ modelCalls, prompts = {} }, evidence) => {
  const { calls } = evidence.result;
  const counted = { node: calls.at(-1)?.node ?? null, path: ['modelCalls'], what: 'model calls' };
  return [
    ...(modelCalls === undefined ? [] : compared(modelCalls, calls.length, counted)),
    ...Object.entries(prompts).flatMap(([name, expected]) => {
      const told = of(name, calls, evidence).map(({ messages, prompt, toolUses = [] }) =>
        [...messages.map(({ text }) => text), prompt, ...toolUses.map((use) => use.result)].join('\n\n'),
      );
      return compared(expected, told, {
        ...parting(name, evidence),
        path: ['prompts', name],
        what: `prompts of "${name}"`,
        entry: 'call',
      });
    }),
  ];
};

const sentFailures: Check = ({ sent }, evidence) => {
  if (!sent) return [];
  const made = evidence.result.sent;
  if (sent.length === 0)
    return [
      ...groupBy(
        made.filter(({ node }) => !isResponder(node, evidence.workflow)),
        ({ node }) => node,
      ),
    ].map(([node, calls]) => ({
      node,
      what: `calls of "${node}"`,
      expected: [],
      got: calls.map(({ parameters }) => parameters),
      paths: [['sent']],
    }));
  return [...groupBy(sent.entries(), ([, { node }]) => node)].flatMap(([name, wanted]) => {
    const calls = of(name, made, evidence);
    const place = parting(name, evidence);
    return calls.length === wanted.length
      ? wanted.flatMap(([at, expected], call) =>
          (['parameters', 'input'] as const).flatMap((part) =>
            expected[part] === undefined
              ? []
              : compared(expected[part], calls[call]![part], {
                  path: ['sent', at, part],
                  what: `${part === 'input' ? 'input of ' : ''}call ${call + 1} of "${name}"`,
                  ...place,
                }),
          ),
        )
      : {
          ...place,
          what: `number of calls of "${name}"`,
          expected: wanted.length,
          got: calls.length,
          paths: wanted.map(([at]) => ['sent', at]),
        };
  });
};

const rowFailures: Check = ({ rows = {} }, evidence) =>
  Object.entries(rows).flatMap(([table, expected]) => {
    const users = tablesOf(evidence.workflow).find(({ name }) => name === table)?.nodes ?? [];
    const writers = users.filter((node) => 'columns' in node.parameters).map(({ name }) => name);
    const writer = writers.find((name) => evidence.steps.has(name)) ?? writers[0];
    const place = writer === undefined ? { node: null } : parting(writer, evidence);
    return compared(expected, own(evidence.result.rows, table) ?? [], {
      path: ['rows', table],
      what: `table "${table}"`,
      entry: 'row',
      ...place,
    });
  });

const responseFailures: Check = ({ response }, evidence) => {
  if (!response) return [];
  const { result, workflow } = evidence;
  const responders = workflow.steps.map(({ name }) => name).filter((name) => isResponder(name, workflow));
  const name = result.route.find(({ node }) => responders.includes(node))?.node ?? responders[0];
  const place =
    name === undefined
      ? { node: null, hint: 'the workflow has no Respond to Webhook node' }
      : parting(name, { ...evidence, pick: (node) => [node] });
  return compared(response, result.response as Json | undefined, {
    ...place,
    path: ['response'],
    what: 'response',
  });
};

const CHECKS = [
  responseFailures,
  routeFailures,
  outputFailures,
  branchFailures,
  modelFailures,
  sentFailures,
  rowFailures,
];

function of<T extends { readonly node: string }>(name: string, list: readonly T[], { pick }: Evidence): T[] {
  const names = pick(name);
  return list.filter(({ node }) => names.includes(node));
}

export function isResponder(name: string, workflow: Workflow): boolean {
  const node = workflow.byName.get(name);
  return node !== undefined && describe(node).responds !== undefined;
}

function stepsOf(name: string, evidence: Evidence): Step[] {
  return of(name, stepsIn(evidence.result.route), evidence);
}

function hasRun(name: string, evidence: Evidence): boolean {
  return evidence.pick(name).some((node) => nodesRun(evidence.result, evidence.workflow).has(node));
}

interface Subject {
  readonly node: string | null;
  readonly hint?: string;
  readonly path: JsonPath;
  readonly what: string;
  /** What to call an entry, if the value is a list. */
  readonly entry?: string;
}

function compared(
  pattern: Json,
  value: Json | readonly Json[] | undefined,
  { node, hint, path, what, entry }: Subject,
): Failure[] {
  // As in `input` and `answers`, one entry can stand for a list of one.
  const isBare = entry !== undefined && isObject(pattern) && !namesTests(pattern);
  return differences(isBare ? [pattern] : pattern, value as Json).map(
    ({ path: inner, expected, got, likely }) => {
      const [first, ...rest] = inner;
      const isEntry = entry !== undefined && typeof first === 'number';
      const field = (isEntry ? rest : inner)
        .map((key, at) => (typeof key === 'number' ? `[${key}]` : at > 0 ? `.${key}` : key))
        .join('');
      return {
        node,
        what: [what, isEntry && `${entry} ${first + 1}`, field].filter(Boolean).join(', '),
        expected,
        got,
        hint: likely === undefined ? (hint ?? listHint(expected, got, entry)) : `did you mean "${likely}"?`,
        paths: [[...path, ...inner.slice(isBare ? 1 : 0)]],
      };
    },
  );
}

function listHint(expected: Json, got: Json | undefined, entry = 'entry'): string | undefined {
  if (!Array.isArray(got)) return undefined;
  if (Array.isArray(expected)) return `the list has a length of ${got.length}, not ${expected.length}`;
  return namesTests(expected) ? undefined : `this is a list: write [ … ] with one pattern for each ${entry}`;
}
