import { NodeApiError } from 'n8n-workflow/dist/cjs/errors/node-api.error.js';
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
      `"${node.name}" calls a model, and no reply was given: give --replies a file with a list such as ["Some text"], or give run() \`replies\`, or pin the node`,
    );
  run.calls.push(run.spend({ ...request, reply }));
  return reply;
}

/** A workflow can write a failure's message to a row, so it is the one that n8n gives for the status. */
export function textOf(reply: Reply): string {
  if (typeof reply === 'string') return reply;
  const node = {} as ConstructorParameters<typeof NodeApiError>[0];
  throw new ModelError(new NodeApiError(node, {}, { httpCode: `${reply.status}` }).message);
}
