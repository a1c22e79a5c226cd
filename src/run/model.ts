import { UserError } from '../common/user-error.ts';
import { setField } from './fields.ts';
import { statusMessage } from './n8n-logic.ts';
import type { Execute, Item, Ports, Turn } from './state.ts';
import { ModelError } from './stops.ts';
import type { ModelRequest, Reply, ToolCall } from './types.ts';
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
  run.calls.push(run.spend({ node: node.name, index: request.index, ...question, reply }));
  return reply;
}

/** It throws for a failed call. A reply that only calls tools has no text. */
export function textOf(reply: Reply): string {
  if (typeof reply === 'string') return reply;
  if ('status' in reply) throw new ModelError(statusMessage(reply.status));
  return '';
}

export function toolCallsIn(reply: Reply): readonly ToolCall[] {
  return typeof reply === 'string' || 'status' in reply ? [] : [reply].flat();
}

/** Runs a node as usual, and then puts a scripted reply in one field of each item. */
export function standingIn(execute: Execute, field: string): Execute {
  return (turn) => withReplies(turn, execute, field);
}

function* withReplies(turn: Turn, execute: Execute, field: string): Work<Ports> {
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
}
