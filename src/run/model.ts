import { UserError } from '../workflow/user-error.ts';
import type { Turn } from './state.ts';
import { ModelError } from './stops.ts';
import type { ModelRequest, Reply } from './types.ts';

export type Question = Pick<ModelRequest, 'prompt' | 'messages'>;

/** Makes one scripted model call. */
export function ask({ run, node }: Turn, question: Question): Reply {
  const { replies = [] } = run.options;
  const request = { node: node.name, index: run.calls.length, ...question };
  const reply = typeof replies === 'function' ? replies(request) : (replies[request.index] ?? replies.at(-1));
  if (reply === undefined)
    throw new UserError(
      `"${node.name}" calls a model, and no reply was given: supply replies, or pin the node`,
    );
  run.calls.push(run.spend({ ...request, reply }));
  return reply;
}

/** The statuses that a chat model's client takes as final. It repeats a call after any other. */
const FINAL = new Set([400, 401, 402, 403, 404, 405, 406, 407, 409]);
export const DEFAULT_RETRIES = 2;

export function isWorthRepeating(reply: Reply): boolean {
  return typeof reply !== 'string' && !FINAL.has(reply.status);
}

export function textOf(reply: Reply): string {
  if (typeof reply === 'string') return reply;
  throw new ModelError(`the model call failed with status ${reply.status}`);
}
