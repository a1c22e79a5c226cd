import { fact } from '../common/fact.ts';
import { valueAt } from '../common/json.ts';
import { reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { entriesOf, inlineWorkflow } from '../nodes/sub-workflow.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { refuseUnknownNames } from './answers/script.ts';
import { executorOf } from './executors.ts';
import { budgetOf, DEFAULT_LIMITS } from './limits.ts';
import { Meter } from './meter.ts';
import { inWorkflowZone } from './n8n-logic.ts';
import { isDataTable } from './nodes/kinds.ts';
import { checkedMoment } from './options.ts';
import { ancestorOf } from './pairing.ts';
import { withSandbox, type Sandbox } from './sandbox/sandbox.ts';
import { Schedule } from './schedule.ts';
import { pinsFor, startOf } from './start.ts';
import type { Item, Ports, Run, RunnerOptions } from './state.ts';
import { takeStep } from './step.ts';
import { attempt, LimitError, MissingAnswer, ModelError, NodeError, tooDeep, Unsupported } from './stops.ts';
import { Tables, tablesNamedBy } from './tables/tables.ts';
import { timeZoneOf } from './time-zone.ts';
import type { RunResult, Step } from './types.ts';
import { checkNodesAreSetUp } from './unfinished.ts';
import { waitFor, type Work } from './work.ts';

type Ending = Pick<RunResult, 'status' | 'error' | 'unsupported'>;

/**
 * One offline execution. What is parsed and compiled stays with the workflow, so further runs of the same value are
 * cheap while no other workflow runs in between. It throws a `UserError` if there is no trigger, or no reply to give.
 */
export async function runWorkflow(workflow: Workflow, options: RunnerOptions = {}): Promise<RunResult> {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const trigger = startOf(workflow, options.start, options.input);
  const workflows = workflowsFrom(workflow, options);
  refuseUnknownNames(options, workflows);
  const { now } = options;
  const meter =
    options.meter ?? new Meter(limits.seconds, now ? checkedMoment(now).getTime() : undefined, !now);
  const named = workflows.length > 1 ? tablesIn(...workflows) : ownTables(workflow);
  const shared: Shared = {
    options,
    meter,
    spend: budgetOf(limits.output),
    tables: inWorkflowZone(timeZoneOf(workflow), () => new Tables(named, options.tables ?? {}, meter)),
    calls: [],
    sent: [],
    answered: new Map(),
    memories: new Map(),
    warnings: new Set(),
  };
  const steps = { most: limits.steps, taken: 0 };
  const run = newRun(shared, trigger, pinsFor(trigger, options), { host: workflow, depth: 0, steps });
  const ending = await drive(run, workflow, followRoute(run, [{ json: {} }], steps)).then(
    (): Ending => ({ status: run.waiting ? 'waiting' : 'success' }),
    (error: unknown) => endingFor(error instanceof RangeError ? overflow(error) : error, run.at.name),
  );
  const { route, calls, sent, tables, response } = run;
  const warnings = [...run.warnings, ...tables.warnings()];
  const { status, ...cause } = ending;
  return {
    status,
    ...cause,
    ...(warnings.length > 0 && { warnings }),
    modelCalls: calls.length,
    rows: tables.rows(),
    route,
    calls,
    sent,
    ...(response && { response }),
  };
}

/** What a run has in common with its sub-workflows. */
type Shared = Pick<
  Run,
  'options' | 'meter' | 'spend' | 'tables' | 'calls' | 'sent' | 'answered' | 'memories' | 'warnings'
>;

interface Nesting {
  /** The workflow whose sandbox is used. */
  readonly host: Workflow;
  readonly depth: number;
  readonly steps: { readonly most: number; taken: number };
}

const MOST_NESTED = 100;

const tablesIn = (...workflows: Workflow[]): ReturnType<typeof tablesNamedBy> =>
  tablesNamedBy(workflows.flatMap(({ nodes }) => nodes.filter(isDataTable)));
const ownTables = fact((workflow: Workflow) => tablesIn(workflow));

const inlineIn = fact(({ steps }: Workflow) => steps.flatMap((node) => inlineWorkflow(node) ?? []));

function workflowsFrom(workflow: Workflow, { workflows = [] }: RunnerOptions): Workflow[] {
  return [...reach([workflow, ...workflows], inlineIn)];
}

function newRun(shared: Shared, trigger: WorkflowNode, pins: Run['pins'], nesting: Nesting): Run {
  const run: Run = {
    workflow: trigger.workflow,
    sandbox: undefined!,
    pins,
    history: new Map(),
    loops: new Map(),
    staticData: new Map(),
    route: [],
    at: trigger,
    waiting: false,
    seeds: 0,
    call: (workflow, items) => callWorkflow(run, shared, nesting, workflow, items),
    execute: (turn) => executorOf(turn.node, shared.options)(turn),
    isCalled: nesting.depth > 0,
    lingering: undefined,
    // Node 20 gives an object that starts with a spread a shape of its own, which slows every read of it.
    ...shared,
  };
  return run;
}

/** The sandbox and the workflow's zone belong to the whole process, so a run holds them only between its waits. */
async function drive(run: Run, host: Workflow, work: Work<void>): Promise<void> {
  const resume = (sandbox: Sandbox, value: unknown): ReturnType<typeof work.next> => {
    run.sandbox = sandbox;
    try {
      return inWorkflowZone(timeZoneOf(run.workflow), () => work.next(value));
    } catch (error) {
      if (!(error instanceof NodeError || error instanceof Unsupported)) sandbox.abandon();
      throw error;
    }
  };
  for (let value: unknown; ;) {
    const next = await withSandbox(host, (sandbox) => resume(sandbox, value));
    if (next.done) return;
    value = await next.value();
  }
}

/** n8n uses no pinned data in a sub-workflow. */
function* callWorkflow(
  caller: Run,
  shared: Shared,
  outer: Nesting,
  workflow: Workflow,
  items: readonly Item[],
): Work<Ports> {
  const [entry] = entriesOf(workflow).filter(isTrigger);
  if (!entry) throw new NodeError('Missing node to start execution');
  if (outer.depth >= MOST_NESTED)
    throw new LimitError('stack', `sub-workflows are nested over ${MOST_NESTED} deep`);
  // A sandbox keeps the time zone that it started with.
  const host = timeZoneOf(workflow) === timeZoneOf(outer.host) ? outer.host : workflow;
  const run = newRun(shared, entry, new Map(), {
    ...outer,
    host,
    depth: outer.depth + 1,
  });
  ((caller.route.at(-1) as { subRoutes?: Step[][] }).subRoutes ??= []).push(run.route);
  run.seeds = caller.seeds;
  const failure = yield* waitFor(() =>
    drive(run, host, followRoute(run, items, outer.steps)).catch((error: Error) => error),
  );
  caller.seeds = run.seeds;
  if (failure) throw failure;
  caller.waiting ||= run.waiting;
  return returnedBy(run, entry);
}

/** From version 1.2 of the trigger on, the caller gets all runs of the last node, and not only its last. */
function returnedBy(run: Run, entry: WorkflowNode): Ports {
  const runs = run.history.get(run.at.name)!;
  const takesAll = entry.version >= 1.2 || entry.parameters.returnOutput === 'allRuns';
  const returned: Item[][] = [];
  for (const { outputs, sources } of takesAll ? runs : runs.slice(-1))
    outputs.forEach((items, output) => {
      returned[output] ??= [];
      for (const item of items) {
        const origin = run.at === entry ? item : attempt(() => ancestorOf(run, item, sources, entry.name));
        returned[output].push({
          ...item,
          pairedItem: origin instanceof NodeError ? undefined : origin?.pairedItem,
        });
      }
    });
  return returned;
}

function* followRoute(run: Run, items: readonly Item[], steps: Nesting['steps']): Work<void> {
  const schedule = new Schedule({ node: run.at, inputs: [items], sources: [] });
  checkNodesAreSetUp(run);
  refuseOtherSettings(run);
  for (let task = schedule.next(); task && !run.waiting; task = schedule.next()) {
    const { node, sources } = task;
    run.at = node;
    if (steps.taken++ >= steps.most)
      throw new LimitError(
        'steps',
        `the run was still going after ${steps.most} steps, as in an endless loop`,
      );

    // The step is listed first, so that the route ends with the node that stops the run.
    const step = { node: node.name, outputs: [], pinned: run.pins.has(node.name) };
    run.route.push(step);
    const outputs = yield* takeStep(run, task);
    refuseOtherSettings(run);
    Object.assign(step, { outputs: run.spend(outputs.map((port) => port.map(({ json }) => json))) });

    const earlier = run.history.get(node.name) ?? [];
    run.history.set(node.name, earlier);
    earlier.push({ outputs, sources });
    schedule.send(node, earlier.length - 1, outputs);
  }
  if (run.lingering) throw run.lingering;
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

async function endingFor(error: unknown, node: string): Promise<Ending> {
  if (error instanceof MissingAnswer) {
    const { blankAnswerFor } = await import('./answers/entry.ts');
    const entry = { [error.node.name]: [blankAnswerFor(error.node)] };
    return { status: 'unsupported', unsupported: { node: error.node.name, feature: error.message, entry } };
  }
  if (error instanceof Unsupported)
    return { status: 'unsupported', unsupported: { node, feature: error.message } };
  if (error instanceof LimitError)
    return { status: 'error', error: { kind: 'limit', limit: error.limit, node, message: error.message } };
  if (!(error instanceof NodeError)) throw error;
  const kind = error instanceof ModelError ? 'model' : 'node';
  return { status: 'error', error: { kind, node, message: error.message } };
}
