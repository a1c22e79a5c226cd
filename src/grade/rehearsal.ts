// Runs one student's workflow again and again, with our replies in place of theirs.
import { isObject, type JsonObject } from '../common/json.ts';
import { activeSubNodes } from '../export/graph.ts';
import { BASE, LANGCHAIN, toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { LESSON_TABLES } from '../lesson/tables.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { tableOf } from '../nodes/tables.ts';
import { isManualTrigger } from '../nodes/triggers.ts';
import { DEFAULT_LIMITS } from '../run/limits.ts';
import { Meter } from '../run/meter.ts';
import { runWorkflow } from '../run/runner.ts';
import { pinOf, triggerOf } from '../run/start.ts';
import { listedColumnsOf } from '../run/tables/tables.ts';
import type { ModelRequest, TableSetup } from '../run/types.ts';
import { endsOnPurpose, type Outcome } from './outcome.ts';
import { fromFirstModel, placesOf } from './places.ts';

/** Shared by all of one student's workflows. */
export interface Effort {
  runs: number;
  /** Of work, as a run's meter counts it. */
  seconds: number;
}

/** Code can stay just inside the limit of each run, so a student's runs have a limit together. */
const SECONDS_PER_STUDENT = 4 * DEFAULT_LIMITS.seconds;

/** One record passes each node about once, so a loop shows long before the runner's own limit. */
const SPARE_STEPS = 1000;

/** Every run starts at this moment, so that a verdict does not depend on when it is made. */
const START = Date.UTC(2026, 0, 5, 15);

export class OutOfTime extends Error {}

/** One reply for each attempt, the last repeating. `given` says what they are. */
export type Rehearse = (given: string, replies: readonly string[]) => Promise<Outcome>;

const RECORD = {
  profile: 'lab_paper',
  item_id: 'PAPER-SYN-500',
  source_text: 'Synthetic abstract: nothing is reported.',
};

/** The record where a form, a webhook or another workflow would put it. */
const GUESSED_INPUT = [{ ...RECORD, body: RECORD, query: RECORD }];

export function needsGuessedInput(workflow: Workflow): boolean {
  const trigger = triggerOf(workflow);
  return (
    !!trigger && !isManualTrigger(trigger) && trigger.type !== `${BASE}scheduleTrigger` && !pinOf(trigger)
  );
}

/** `pins` are ours, and add to the student's. */
export function rehearsalOf(workflow: Workflow, effort: Effort, pins: JsonObject = {}): Rehearse {
  const places = new Map([...placesOf(workflow)].map(([{ name }, place]) => [name, place]));
  const afterModel = fromFirstModel(workflow);
  const { pinData } = workflow.json;
  const runnable = toWorkflow({
    ...workflow.json,
    nodes: workflow.nodes.map(runnableNode),
    pinData: { ...(isObject(pinData) && pinData), ...pins },
  });
  const tables = widenedTables(workflow);
  const original = ({ name }: WorkflowNode): WorkflowNode => workflow.byName.get(name)!;

  return async (given, script) => {
    if (effort.seconds > SECONDS_PER_STUDENT)
      throw new OutOfTime(`its runs took over ${SECONDS_PER_STUDENT} s of work in all`);
    const replies: string[] = [];
    const answer = ({ node }: ModelRequest): string => {
      if (!places.get(node)?.overwrites || replies.length === 0)
        replies.push(script[replies.length] ?? script.at(-1)!);
      return replies.at(-1)!;
    };
    const meter = new Meter(DEFAULT_LIMITS.seconds, START);
    const { status, error, unsupported, route, rows } = await runWorkflow(runnable, {
      replies: answer,
      tables,
      meter,
      limits: { steps: SPARE_STEPS + workflow.nodes.length },
      input: needsGuessedInput(workflow) ? GUESSED_INPUT : undefined,
      keepPin: (node) => !afterModel.has(original(node)),
      replyField: (node) => answerFieldOf(original(node)) ?? places.get(node.name)?.field,
    });
    effort.runs++;
    effort.seconds += meter.seconds;
    return {
      status: endsOnPurpose(workflow, error) ? 'success' : status,
      error,
      unsupported,
      route,
      given,
      replies,
      rows: new Map(Object.entries(rows)),
    };
  };
}

/** The editor lists the columns of the student's real table, which may have more than the lesson's, such as an owner. */
function widenedTables({ nodes }: Workflow): Record<string, TableSetup> {
  const tables: Record<string, TableSetup> = {};
  for (const node of nodes) {
    const name = tableOf(node)?.name ?? '';
    if (!Object.hasOwn(LESSON_TABLES, name)) continue;
    const lesson = LESSON_TABLES[name]!;
    const listed = new Map(listedColumnsOf(node));
    const asked = Object.keys(lesson);
    if (listed.size > asked.length && asked.every((column) => listed.has(column)))
      tables[name] = { columns: { ...tables[name]?.columns, ...Object.fromEntries(listed), ...lesson } };
  }
  return tables;
}

/**
 * A wait for the clock needs no one, so it is skipped, and a page of a form is a wait for a person.
 * A model that cannot be run becomes a node that holds its reply.
 */
function runnableNode(node: WorkflowNode): JsonObject {
  if (node.type === `${BASE}wait` && !behaviourOf(node).question) return { ...node.json, disabled: true };
  if (node.type === `${BASE}form` && behaviourOf(node).question)
    return { ...node.json, type: `${BASE}wait`, typeVersion: 1.1, parameters: { resume: 'webhook' } };
  const name = answerFieldOf(node);
  if (!name) return node.json;
  const prompt = { name, type: 'string', value: node.parameters.text ?? '' };
  return {
    ...node.json,
    type: `${BASE}set`,
    typeVersion: 3.4,
    parameters: { assignments: { assignments: [prompt] } },
  };
}

/** Where the reply goes, for an agent that only answers, or for a chain that has a pin in place of a chat model. */
function answerFieldOf(node: WorkflowNode): string | undefined {
  const isAgent = node.type === `${LANGCHAIN}agent`;
  if (!isAgent && node.type !== `${LANGCHAIN}chainLlm`) return undefined;
  if (parameter(node, 'promptType') !== 'define' || activeSubNodes(node, 'ai_outputParser').length > 0)
    return undefined;
  const hasModel = activeSubNodes(node, 'ai_languageModel').length > 0;
  if (isAgent) return hasModel || pinOf(node) ? 'output' : undefined;
  return !hasModel && pinOf(node) ? 'text' : undefined;
}
