// Execute Sub-workflow, the Call n8n Workflow tool, and the trigger at which both arrive.
import { isObject, objectsIn, own, tryParse, valueAt, type JsonObject } from '../../common/json.ts';
import { BASE, LANGCHAIN, toWorkflow, type Workflow } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { idsOf, inlineWorkflow } from '../../nodes/sub-workflow.ts';
import { answered } from '../answers/answered.ts';
import { jsonIn } from '../answers/parameters.ts';
import { asText, entries, group, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { attempted, finished, type Work } from '../work.ts';

/** Undefined for a workflow that was not given. The node is then answered. */
function workflowOf(turn: Turn, at: number): Workflow | undefined {
  const { run, node } = turn;
  if (describe(node).subWorkflow?.inline !== undefined) {
    const json = inlineWorkflow(node) ? undefined : jsonIn(setting(turn, 'workflowJson', at), 'workflowJson');
    return isObject(json) ? toWorkflow(json) : inlineWorkflow(node);
  }
  const chosen = setting(turn, 'workflowId', at);
  const id = isObject(chosen) ? chosen.value : chosen;
  if (id === undefined) return undefined;
  return [run.workflow, ...(run.options.workflows ?? [])].find(({ json }) =>
    idsOf({ ...json, id: json.id ?? 'offline' }).includes(asText(id)),
  );
}

/** The mapped inputs go over the item's own fields, and those that the mapping removes are dropped. */
function inputFor(turn: Turn, at: number): Item {
  const item = turn.items[at]!;
  const json = { ...item.json, ...group(turn, 'workflowInputs.value', at) };
  for (const [{ removed, displayName }] of objectsIn(
    valueAt(settingsOf(turn.node), ['workflowInputs', 'schema']),
  ))
    if (removed) delete json[asText(displayName)];
  return { ...item, json };
}

const executeWorkflow: Execute = function* (turn) {
  const { run, items } = turn;
  const all = [...items.keys()];
  const batches = setting(turn, 'mode') === 'each' ? all.map((at) => [at]) : [all];
  const outputs: Item[][] = [[]];
  for (const batch of batches) {
    const workflow = workflowOf(turn, batch[0]!);
    if (!workflow) return yield* finished(answered(turn));
    const waits = setting(turn, 'options.waitForSubWorkflow', batch[0]) !== false;
    const input = batch.map((at) => inputFor(turn, at));
    const result = yield* attempted(() => run.call(workflow, input));
    if (!waits) run.waiting = false;
    if (result instanceof NodeError && waits && !turn.continues) throw result;
    const given: Ports = !waits
      ? [input]
      : result instanceof NodeError
        ? [[{ json: { error: result.message } }]]
        : result;
    given.forEach((port, output) => {
      outputs[output] ??= [];
      for (const item of port)
        outputs[output].push({
          ...item,
          pairedItem:
            batch.length === 1 ? { item: batch[0]! } : (item.pairedItem ?? all.map((at) => ({ item: at }))),
        });
    });
    if (run.waiting) break;
  }
  return outputs;
};

function* workflowTool(turn: Turn): Work<Ports> {
  const workflow = workflowOf(turn, 0);
  if (!workflow) return yield* finished(answered(turn));
  const { toolInput = {}, node, run } = turn;
  const isMapped = objectsIn(valueAt(settingsOf(node), ['workflowInputs', 'schema'])).length > 0;
  const passed =
    node.version < 2 && setting(turn, 'specifyInputSchema')
      ? { query: toolInput }
      : { query: own(toolInput, 'input') ?? toolInput };
  const json: JsonObject = isMapped ? inputFor(turn, 0).json : passed;
  for (const field of entries(turn, 'fields.values'))
    json[asText(field.name)] = own(field, asText(field.type));
  const [items = []] = yield* run.call(workflow, [{ json }]);
  if (items.length === 0 && !run.waiting) throw new NodeError('The workflow did not return a response');
  return [node.version > 2 ? items : items.slice(0, 1)];
}

/** With inputs of its own, it gives just those, and `null` for one that is missing. */
const trigger: Execute = (turn) => {
  const source = setting(turn, 'inputSource') ?? 'passthrough';
  if (source === 'passthrough') return [turn.items];
  const names =
    source === 'jsonExample'
      ? Object.keys(tryParse(asText(setting(turn, 'jsonExample'))) ?? {})
      : entries(turn, 'workflowInputs.values').map(({ name }) => asText(name));
  return [
    turn.items.map((item) => ({
      ...item,
      json: Object.fromEntries(names.map((name) => [name, own(item.json, name) ?? null])),
    })),
  ];
};

export default {
  [`${BASE}executeWorkflow`]: executeWorkflow,
  [`${BASE}executeWorkflowTrigger`]: trigger,
  [`${LANGCHAIN}toolWorkflow`]: workflowTool,
} satisfies Executors;
