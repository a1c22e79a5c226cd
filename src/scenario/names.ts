// A misspelt name would make a check that cannot fail, so each one is held against the workflow before anything runs.
import type { JsonPath } from '../common/json.ts';
import { likelyMeant } from '../common/likely.ts';
import type { Workflow } from '../export/workflow.ts';
import { tablesOf } from '../nodes/tables.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { branchesOf, outputNamed } from './branches.ts';
import type { Expectation, ScenarioFile, Setup } from './schema.ts';
import { choices, type Mistake } from './source.ts';
import { toolCalled, toolNamesIn, toolsIn } from './tools.ts';

type Mention = readonly [name: string | undefined, ...path: JsonPath];

/** The first of the workflows is the one under test, and the others are those that it calls. */
export function misspeltNames(file: ScenarioFile, workflows: readonly Workflow[]): Mistake[] {
  const [workflow] = workflows as [Workflow];
  const nodes = new Set(workflows.flatMap(({ steps }) => steps.map(({ name }) => name)));
  const answerable = new Set([...nodes, '*']);
  const triggers = new Set(workflow.steps.filter(isTrigger).map(({ name }) => name));
  const used = workflows.flatMap(tablesOf);
  const isOpen = used.some(({ by }) => by === 'expression');
  const setups = [file.defaults ?? {}, ...file.scenarios];
  const given = new Set(setups.flatMap(({ tables = {} }) => Object.keys(tables)));
  const named = new Set(used.map(({ name }) => name));
  // n8n takes a table whose name contains the one that a node asks for.
  const isUsed = (table: string): boolean =>
    isOpen ||
    used.some(({ name, by, id }) =>
      by === 'name' ? table.toLowerCase().includes(name.toLowerCase()) : table === name || table === id,
    );
  const tables = new Set([...named, ...given]);

  const inSetup = ({ start, answers, replies = [], tables: own }: Setup): Mistake[] => [
    ...misspeltTools(replies, workflows),
    ...unknown('trigger', triggers, [[start, 'start']]),
    ...unknown('node', answerable, keysOf(answers, 'answers')),
    ...unknown(
      'Data Table',
      named,
      keysOf(own, 'tables').filter(([name]) => !isUsed(name!)),
    ),
  ];
  const inExpectation = (expect: Expectation): Mistake[] => [
    ...unknown('node', nodes, nodesIn(expect)),
    ...(isOpen ? [] : unknown('Data Table', tables, keysOf(expect.rows, 'rows'))),
    ...misspeltBranches(expect, workflow),
  ];
  return [
    ...unknown('node or Data Table', new Set([...nodes, ...tables]), entriesOf(file.review, 'review')),
    ...under(['defaults'], inSetup(file.defaults ?? {})),
    ...file.scenarios.flatMap((scenario, at) =>
      under(
        ['scenarios', at],
        [...inSetup(scenario), ...under(['expect'], inExpectation(scenario.expect ?? {}))],
      ),
    ),
  ];
}

export function nodesIn({
  error,
  reaches,
  skips,
  outputs,
  branches,
  prompts,
  sent = [],
}: Expectation): Mention[] {
  return [
    [error?.node, 'error', 'node'],
    ...entriesOf(reaches, 'reaches'),
    ...entriesOf(skips, 'skips'),
    ...keysOf(outputs, 'outputs'),
    ...keysOf(branches, 'branches'),
    ...keysOf(prompts, 'prompts'),
    ...sent.map(({ node }, at): Mention => [node, 'sent', at, 'node']),
  ];
}

function misspeltBranches({ branches = {} }: Expectation, workflow: Workflow): Mistake[] {
  return Object.entries(branches).flatMap(([name, outputs]) => {
    const node = workflow.byName.get(name);
    return Object.keys(outputs).flatMap((label) => {
      if (!node || outputNamed(node, label) >= 0) return [];
      const advice = choices(label, branchesOf(node)) || ': use `outputs` for a node with one output';
      return { path: ['branches', name, label], message: `"${name}" has no output "${label}"${advice}` };
    });
  });
}

/** A model can know a tool by another name, or make one up, so only a near miss of a node's name is a mistake. */
function misspeltTools(replies: NonNullable<Setup['replies']>, workflows: readonly Workflow[]): Mistake[] {
  const tools = workflows.flatMap(toolsIn);
  const names = tools.map(({ name }) => name);
  return replies.flatMap((reply, at) =>
    toolNamesIn(reply).flatMap((tool) => {
      const likely = toolCalled(tool, tools) ? undefined : likelyMeant(tool, names);
      if (likely === undefined || Math.abs(likely.length - tool.length) > 2) return [];
      return {
        path: ['replies', at, 'tool'],
        message: `the workflow has no tool "${tool}": did you mean "${likely}"?`,
      };
    }),
  );
}

function unknown(kind: string, known: ReadonlySet<string>, mentions: readonly Mention[]): Mistake[] {
  return mentions.flatMap(([name, ...path]) =>
    name === undefined || known.has(name)
      ? []
      : { path, message: `the workflow has no ${kind} "${name}"${choices(name, [...known])}` },
  );
}

function keysOf(byName: object | undefined, key: string): Mention[] {
  return Object.keys(byName ?? {}).map((name) => [name, key, name]);
}

function entriesOf(names: readonly string[] | undefined, key: string): Mention[] {
  return (names ?? []).map((name, at) => [name, key, at]);
}

function under(start: JsonPath, mistakes: readonly Mistake[]): Mistake[] {
  return mistakes.map(({ path, message }) => ({ path: [...start, ...path], message }));
}
