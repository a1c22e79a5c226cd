import { maxTries, onError } from '../export/workflow.ts';
import { outputsOf } from '../nodes/ports.ts';
import { hasCombinedBinaryMode } from './defaults.ts';
import { executorOf } from './executors.ts';
import { ancestorOf, linkedInputs, linksOf, withInferredLinks } from './pairing.ts';
import type { Item, Ports, Run, Task, Turn } from './state.ts';
import { attempt, NodeError, Unsupported } from './stops.ts';
import { attempted, type Work } from './work.ts';

/** Runs a node under the settings that every node has: pins, Execute Once, Retry On Fail, On Error and the like. */
export function* takeStep(run: Run, { node, inputs: received, sources }: Task): Work<Ports> {
  const inputs = linkedInputs(received);
  const used = node.json.executeOnce === true ? inputs.map((items) => items.slice(0, 1)) : inputs;
  const continues = onError(node) !== 'stopWorkflow';
  const turn: Turn = {
    run,
    node,
    sources,
    inputs: used,
    items: used[0]!,
    continues,
    locals: undefined,
    toolInput: undefined,
  };

  const outputs = yield* computedOrSaved(turn);
  run.lingering = outputs instanceof NodeError ? outputs : undefined;
  if (outputs instanceof NodeError) {
    // An error that a node does not pin on an item sends the input on by the first output, even beside an error output.
    if (continues) return [inputs[0]!];
    throw outputs;
  }
  refuseCombinedFiles(run, outputs);
  const linked = withInferredLinks(outputs, inputs);
  if (linked[0]?.length || node.json.alwaysOutputData !== true) return linked;
  return [[{ json: {}, pairedItem: inputs.flat().flatMap(linksOf) }], ...linked.slice(1)];
}

/** n8n moves each file into its store, and leaves only a reference to it under `_files`. */
function refuseCombinedFiles({ workflow }: Run, outputs: Ports): void {
  if (!hasCombinedBinaryMode(workflow)) return;
  if (outputs.flat().some(({ binary = {} }) => Object.keys(binary).length > 0))
    throw new Unsupported('a file under Binary Mode: Combined');
}

/** A replay goes on with the saved output of a node that cannot be run. */
function* computedOrSaved(turn: Turn): Work<Ports | NodeError> {
  const { node, run } = turn;
  try {
    return yield* tryRepeatedly(turn);
  } catch (error) {
    const saved =
      error instanceof Unsupported &&
      run.options.savedOutputs?.(node, run.history.get(node.name)?.length ?? 0);
    if (saved) return saved;
    throw error;
  }
}

function* tryRepeatedly(turn: Turn): Work<Ports | NodeError> {
  const { node, run } = turn;
  const pinned = run.pins.get(node.name);
  if (pinned) return [pinned];
  const execute = executorOf(node, run.options);
  let outputs = yield* attempted(() => execute(turn));
  for (let tries = 1; tries < maxTries(node) && hasFailed(outputs); tries++) {
    run.meter.waited += Math.min(5000, Math.max(0, Number(node.json.waitBetweenTries) || 1000)) / 1000;
    outputs = yield* attempted(() => execute(turn));
  }
  if (outputs instanceof NodeError || onError(node) !== 'continueErrorOutput') return outputs;
  const unsorted = outputs;
  return attempt(() => withErrorOutput(turn, unsorted));
}

/** Only the first item decides. */
function hasFailed(outputs: Ports | NodeError): boolean {
  return outputs instanceof NodeError || (outputs[0]?.[0]?.json.error ?? false) !== false;
}

const ERROR_FIELDS = new Set(['error', 'message', 'details']);

function isFailure({ json }: Item): boolean {
  return Boolean(json.error) && Object.keys(json).every((key) => ERROR_FIELDS.has(key));
}

function withErrorOutput(turn: Turn, outputs: Ports): Ports {
  const ownOutputs = Math.max(1, outputsOf(turn.node).ports.length - 1);
  const own = Array.from({ length: ownOutputs }, (_, at) => outputs[at] ?? []);
  const failures = own.flat().filter(isFailure);
  return [
    ...own.map((items) => items.filter((item) => !isFailure(item))),
    failures.map((item) => withInputFields(turn, item)),
  ];
}

function withInputFields({ run, sources }: Turn, item: Item): Item {
  const [link] = typeof item.pairedItem === 'object' ? linksOf(item) : [];
  const source = link && sources[link.input ?? 0];
  if (!source) return item;
  const input = ancestorOf(run, { ...item, pairedItem: link }, sources, source.previousNode);
  return { ...item, json: { ...input?.json, ...item.json } };
}
