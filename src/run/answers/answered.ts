// Runs a node that is not computed: its parameters are worked out and recorded, and its output is the script's.
import { isObject, own, type Json, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import type { Execute, Item, Ports, Turn } from '../state.ts';
import { MissingAnswer, NodeError } from '../stops.ts';
import type { Answer } from '../types.ts';
import { attempted, type Work } from '../work.ts';
import { parametersOf } from './parameters.ts';
import { nextAnswer, send } from './script.ts';
import { isOutputRead } from './unread.ts';
import { timedOut } from './waiting.ts';

/** The fields of the items that one call gives, for each output. */
export type Given = readonly (readonly JsonObject[])[];

export const answered: Execute = (turn) => {
  if (isTrigger(turn.node)) return triggered(turn);
  if (describe(turn.node).question) return asking(turn);
  if (describe(turn.node).subWorkflow && isCalledOnce(turn.node)) return callForAll(turn);
  return callForEach(turn, (at) => call(turn, at));
};

function* call(turn: Turn, at: number): Work<Given> {
  const answer = yield* send(turn, at, parametersOf(turn, at));
  return answer === undefined ? withoutAnswer(turn) : givenBy(turn, answer);
}

/** An item comes from the input item that its `$from` numbers, or else from the one in its place, or else from all. */
function* callForAll(turn: Turn): Work<Ports> {
  const all = turn.items.map((_, item) => ({ item }));
  const outputs = yield* callForEach({ ...turn, items: turn.items.slice(0, 1) }, () => call(turn, 0));
  return outputs.map((items) =>
    items.map(({ json: { $from, ...json }, binary }, at) => ({
      json,
      binary,
      pairedItem:
        typeof $from === 'number' ? { item: $from } : items.length === all.length ? { item: at } : all,
    })),
  );
}

/** Whether one call serves all the items that arrive. */
export function isCalledOnce(node: WorkflowNode): boolean {
  const { question, subWorkflow } = describe(node);
  return !!question || node.json.executeOnce === true || (!!subWorkflow && node.parameters.mode !== 'each');
}

/** Makes one call for each item, and links what it gives to that item. */
export function* callForEach(turn: Turn, call: (at: number) => Work<Given>): Work<Ports> {
  const outputs: Item[][] = [[]];
  for (let item = 0; item < turn.items.length && !turn.run.waiting; item++) {
    const given = yield* attempted(() => call(item));
    if (given instanceof NodeError && !turn.continues) throw given;
    (given instanceof NodeError ? [[{ error: given.message }]] : given).forEach((items, output) => {
      outputs[output] ??= [];
      for (const json of items) outputs[output].push({ pairedItem: { item }, ...itemOf(json) });
    });
  }
  return outputs;
}

/** An answer or an input holds an item's files under `$binary`. */
export function itemOf(fields: JsonObject): Item {
  if (!isObject(fields) || !isObject(fields.$binary)) return { json: fields };
  const { $binary, ...json } = fields;
  return { json, binary: $binary as Item['binary'] };
}

/** An empty item, which stands for an output that nothing reads. */
export function withoutAnswer(turn: Turn): Given {
  if (isOutputRead(turn)) throw new MissingAnswer(turn.node);
  return [[{}]];
}

/** What an answer gives that lists the node's outputs as they are. */
export function listedOutputs(answer: Answer): Json | undefined {
  return isObject(answer) ? own(answer, '$outputs') : undefined;
}

export function givenBy({ node }: Turn, answer: Answer): Given {
  const outputs = listedOutputs(answer) ?? [Array.isArray(answer) ? answer : [answer]];
  if (Array.isArray(outputs) && outputs.every((items) => Array.isArray(items) && items.every(isObject)))
    return outputs as JsonObject[][];
  throw new UserError(
    `an answer of "${node.name}" must be an object for one item, a list of objects for several, or { "$outputs": […] } with such a list for each output`,
  );
}

function* triggered(turn: Turn): Work<Ports> {
  const answer = yield* nextAnswer(turn, 0, {});
  if (answer === undefined) throw new MissingAnswer(turn.node, ' without input items or pinned data');
  return givenBy(turn, answer).map((items) => items.map(itemOf));
}

/** n8n asks once, about the first item, and the answer takes the place of all items. `added` is what n8n adds to it. */
export function* asking(turn: Turn, added: JsonObject = {}): Work<Ports> {
  const parameters = parametersOf(turn, 0);
  const answer = yield* send(turn, 0, parameters);
  if (answer === undefined) turn.run.waiting = true;
  if (answer === undefined || timedOut(turn, answer, parameters)) return [turn.items];
  return givenBy(turn, answer).map((items) =>
    items.map((json) => ({
      ...itemOf(withTime(turn, { ...json, ...added, ...json })),
      pairedItem: { item: 0 },
    })),
  );
}

/** Send and Wait notes when the answer came. The Chat node, which responds in the chat, does not. */
function withTime({ node, run }: Turn, json: JsonObject): JsonObject {
  const { data } = json;
  if (node.parameters.operation !== 'sendAndWait' || describe(node).responds || !isObject(data)) return json;
  return {
    ...json,
    data: { ...data, respondedAt: data.respondedAt ?? new Date(run.meter.now()).toISOString() },
  };
}
