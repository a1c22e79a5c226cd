// What the nodes have in common that ask a chat model which is attached to them.
import type { Json } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { ask, type Question } from '../model.ts';
import { asText, setting, settingsOf } from '../settings.ts';
import type { Item, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { Reply } from '../types.ts';
import { attempted, type Work } from '../work.ts';

/** The chat model, and then the fallback model if there is one. */
export function modelsFor(node: WorkflowNode): WorkflowNode[] {
  const wanted = settingsOf(node).needsFallback === true ? 2 : 1;
  const models = activeSubNodes(node, 'ai_languageModel');
  if (models.length !== wanted)
    throw new NodeError(
      wanted === 1 ? `connect one chat model to "${node.name}"` : 'connect a chat model and a fallback model',
    );
  const inputOf = (model: WorkflowNode): number => node.incoming.find(({ from }) => from === model)!.input;
  return models.sort((a, b) => inputOf(a) - inputOf(b));
}

/** A failed call goes to the fallback model, if there is one. n8n repeats none, whatever Max Retries says. */
export function* askAttached(turn: Turn, question: Question): Work<Reply> {
  const [, fallback] = modelsFor(turn.node);
  const reply = yield* ask(turn, question);
  return fallback && typeof reply === 'object' && 'status' in reply ? yield* ask(turn, question) : reply;
}

/** The prompt of a chain or an agent. `older` is the setting that holds it where the node has no choice of source. */
export function promptOf(turn: Turn, at: number, older: string): string {
  const source = setting(turn, 'promptType', at);
  const fields = turn.items[at]!.json;
  const prompt: Json | undefined =
    source === undefined
      ? setting(turn, older, at)
      : source === 'define'
        ? setting(turn, 'text', at)
        : source === 'guardrails'
          ? fields.guardrailsInput
          : fields.chatInput;
  if (prompt === undefined) throw new NodeError('No prompt specified');
  return asText(prompt);
}

/** All items of a batch are sent before any failure among them stops the run. `work` gives an item's part of each output. */
export function* inBatches(
  turn: Turn,
  size: Json | undefined,
  work: (at: number) => Work<Ports>,
): Work<Ports> {
  const step = Math.max(1, Number(size) || 1);
  const outputs: Item[][] = [[]];
  let failure: NodeError | undefined;
  for (let at = 0; at < turn.items.length && !turn.run.waiting; at++) {
    if (failure && at % step === 0) break;
    const result = yield* attempted(() => work(at));
    if (!(result instanceof NodeError))
      result.forEach((items, output) => (outputs[output] ??= []).push(...items));
    else if (turn.continues) outputs[0]!.push({ json: { error: result.message }, pairedItem: { item: at } });
    else failure ??= result;
  }
  if (failure) throw failure;
  return outputs;
}
