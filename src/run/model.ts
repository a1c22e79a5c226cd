import { UserError } from '../common/user-error.ts';
import { setField } from './fields.ts';
import { loadN8nLogic } from './n8n-logic.ts';
import type { Execute, Item, Turn } from './state.ts';
import { ModelError } from './stops.ts';
import type { ModelRequest, Reply } from './types.ts';
import { finished, settled, type Work } from './work.ts';

export type Question = Omit<ModelRequest, 'node' | 'index'>;

/** Makes one scripted model call. */
export function* ask({ run, node }: Turn, question: Question): Work<Reply> {
  const { replies = [] } = run.options;
  const request = { node: node.name, index: run.calls.length, ...question };
  const reply =
    typeof replies === 'function'
      ? yield* settled(replies(request))
      : (replies[request.index] ?? replies.at(-1));
  if (reply === undefined)
    throw new UserError(
      `"${node.name}" calls a model, and no reply was given: give --replies a file with a list such as ["Some text"], or give run() \`replies\`, or pin the node`,
    );
  run.calls.push(run.spend({ ...request, reply }));
  return reply;
}

/** A workflow can write a failure's message to a row, so it is the one that n8n gives for the status. */
export function textOf(reply: Reply): string {
  if (typeof reply === 'string') return reply;
  if (!('status' in reply)) return '';
  const { NodeApiError } = loadN8nLogic();
  throw new ModelError(new NodeApiError({} as never, {}, { httpCode: `${reply.status}` }).message);
}

/** Runs a node as usual, and then puts a scripted reply in one field of each item. */
export function standingIn(execute: Execute, field: string): Execute {
  return function* (turn) {
    const outputs: Item[][] = [];
    for (const items of yield* finished(execute(turn))) {
      outputs.push([]);
      for (const item of items) {
        const json = { ...item.json };
        setField(json, field, textOf(yield* ask(turn, { prompt: '', messages: [] })).trim());
        outputs.at(-1)!.push({ ...item, json });
      }
    }
    return outputs;
  };
}
