import { fact } from '../common/fact.ts';
import { valueAt } from '../common/json.ts';
import { nodesAfter, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { obstaclesOf } from '../nodes/catalog/obstacles.ts';
import { budgetOf, DEFAULT_LIMITS } from './limits.ts';
import { Meter } from './meter.ts';
import { inWorkflowZone } from './n8n-logic.ts';
import { isModelled } from './nodes/index.ts';
import { isDataTable } from './nodes/kinds.ts';
import { withSandbox, type Sandbox } from './sandbox/sandbox.ts';
import { Schedule } from './schedule.ts';
import { missingSetting } from './settings.ts';
import { pinsFor, startOf } from './start.ts';
import type { Run, RunnerOptions } from './state.ts';
import { takeStep } from './step.ts';
import { LimitError, ModelError, NodeError, tooDeep, Unsupported } from './stops.ts';
import { Tables, tablesNamedBy } from './tables/tables.ts';
import { inServerZone, timeZoneOf } from './time-zone.ts';
import type { Limits, RunResult } from './types.ts';

type Ending = Pick<RunResult, 'status' | 'error' | 'unsupported'>;

/**
 * One offline execution. What is parsed and compiled stays with the workflow, so further runs of the same value are
 * cheap while no other workflow runs in between. It throws a `UserError` if there is no trigger, or no reply to give.
 */
export async function runWorkflow(workflow: Workflow, options: RunnerOptions = {}): Promise<RunResult> {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  return withSandbox(workflow, (sandbox) =>
    inServerZone(() =>
      inWorkflowZone(timeZoneOf(workflow), () =>
        resultOf(newRun(workflow, options, sandbox, limits), limits),
      ),
    ),
  );
}

function resultOf(run: Run, limits: Limits): RunResult {
  let ending: Ending;
  try {
    followRoute(run, limits.steps);
    ending = { status: run.waiting ? 'waiting' : 'success' };
  } catch (error) {
    if (!(error instanceof NodeError || error instanceof Unsupported)) run.sandbox.abandon();
    ending = endingFor(error instanceof RangeError ? overflow(error) : error, run.at.name);
  }
  const { route, calls, tables } = run;
  return { ...ending, modelCalls: calls.length, rows: tables.rows(), route, calls };
}

const tablesNamedIn = fact(({ nodes }: Workflow) => tablesNamedBy(nodes.filter(isDataTable)));

function newRun(workflow: Workflow, options: RunnerOptions, sandbox: Sandbox, limits: Limits): Run {
  const meter = options.meter ?? new Meter(limits.seconds);
  const trigger = startOf(workflow);
  return {
    workflow,
    options,
    sandbox,
    spend: budgetOf(limits.output),
    meter,
    tables: new Tables(tablesNamedIn(workflow), options.tables ?? {}, meter),
    pins: pinsFor(trigger, options),
    history: new Map(),
    loops: new Map(),
    staticData: new Map(),
    route: [],
    calls: [],
    at: trigger,
    waiting: false,
    seeds: 0,
  };
}

function followRoute(run: Run, mostSteps: number): void {
  const schedule = new Schedule({ node: run.at, inputs: [[{ json: {} }]], sources: [] });
  refuseUnfinishedNodes(run);
  refuseOtherSettings(run);
  for (let task = schedule.next(); task && !run.waiting; task = schedule.next()) {
    const { node, sources } = task;
    run.at = node;
    if (run.route.length >= mostSteps)
      throw new LimitError(
        'steps',
        `the run was still going after ${mostSteps} steps, as in an endless loop`,
      );

    // The step is listed first, so that the route ends with the node that stops the run.
    const step = { node: node.name, outputs: [], pinned: run.pins.has(node.name) };
    run.route.push(step);
    const outputs = takeStep(run, task);
    refuseOtherSettings(run);
    Object.assign(step, { outputs: run.spend(outputs.map((items) => items.map(({ json }) => json))) });

    const earlier = run.history.get(node.name) ?? [];
    run.history.set(node.name, earlier);
    earlier.push({ outputs, sources });
    schedule.send(node, earlier.length - 1, outputs);
  }
  if (run.lingering) throw run.lingering;
}

const unfinishedAfter = fact((trigger: WorkflowNode): WorkflowNode[] => {
  const onTheWay = reach([trigger], nodesAfter);
  return [...onTheWay].filter((node) => !node.disabled && isModelled(node) && whyUnfinished(node));
});

function whyUnfinished(node: WorkflowNode): string | undefined {
  const missing = missingSetting(node);
  if (missing) return `"${missing}" is empty, and n8n starts no run until it is filled in`;
  const [obstacle] = obstaclesOf(node);
  return obstacle && `it ${obstacle.problem}, so n8n starts no run: ${obstacle.fix}`;
}

function refuseUnfinishedNodes(run: Run): void {
  const node = unfinishedAfter(run.at).find(({ name }) => !run.pins.has(name));
  if (!node) return;
  run.at = node;
  throw new NodeError(whyUnfinished(node)!);
}

/** The workflow's other settings are modelled, or are about saving, sharing and runs that are not manual. */
function refuseOtherSettings({ workflow: { json }, meter }: Run): void {
  if (valueAt(json, ['settings', 'engineType']) === 'v2')
    throw new Unsupported('the workflow setting engineType: v2');
  const timeout = Number(valueAt(json, ['settings', 'executionTimeout']));
  if (timeout > 0 && meter.waited >= timeout)
    throw new Unsupported(`waiting past the workflow's timeout of ${timeout} s`);
}

function overflow({ message }: RangeError): LimitError {
  return message.includes('stack')
    ? tooDeep()
    : new LimitError('output', 'a value grew larger than JavaScript allows');
}

function endingFor(error: unknown, node: string): Ending {
  if (error instanceof Unsupported)
    return { status: 'unsupported', unsupported: { node, feature: error.message } };
  if (error instanceof LimitError)
    return { status: 'error', error: { kind: 'limit', limit: error.limit, node, message: error.message } };
  if (!(error instanceof NodeError)) throw error;
  const kind = error instanceof ModelError ? 'model' : 'node';
  return { status: 'error', error: { kind, node, message: error.message } };
}
