// Runs a node that is not computed: its parameters are worked out and recorded, and its output is the script's.
import { isObject, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { mainOutputs } from '../../export/graph.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { evaluate } from '../expression/evaluate.ts';
import { settingsOf } from '../settings.ts';
import type { Execute, Item, Turn } from '../state.ts';
import { MissingAnswer, NodeError } from '../stops.ts';
import type { Answer } from '../types.ts';
import { attempted, type Work } from '../work.ts';
import { nextAnswer, send } from './script.ts';

export const answered: Execute = function* (turn) {
  if (isTrigger(turn.node)) {
    const answer = yield* nextAnswer(turn, 0, {});
    if (answer === undefined) throw new MissingAnswer(turn.node, ' without input items or pinned data');
    return [itemsIn(turn, answer).map((json) => ({ json }))];
  }
  const output: Item[] = [];
  for (const item of turn.items.keys()) {
    const result = yield* attempted(() => call(turn, item));
    if (result instanceof NodeError && !turn.continues) throw result;
    for (const json of result instanceof NodeError ? [{ error: result.message }] : result)
      output.push({ json, pairedItem: { item } });
  }
  return [output];
};

function* call(turn: Turn, at: number): Work<JsonObject[]> {
  const answer = yield* send(turn, at, evaluate(settingsOf(turn.node), turn, at) as JsonObject);
  if (answer !== undefined) return itemsIn(turn, answer);
  if (mainOutputs(turn.node).length > 0) throw new MissingAnswer(turn.node);
  return [{}];
}

function itemsIn({ node }: Turn, answer: Answer): JsonObject[] {
  const items = Array.isArray(answer) ? answer : [answer];
  if (items.every(isObject)) return items;
  throw new UserError(
    `an answer of "${node.name}" must be an object for one item, or a list of objects for several`,
  );
}
