import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { toolCallsIn } from '../../src/run/model.ts';
import type { Reply } from '../../src/run/types.ts';

/** The replies in order, the last repeating, or a function of the prompt and the number of calls before it. */
export type Script = readonly Reply[] | ((prompt: string, index: number) => Reply);

/** A server that speaks OpenAI's two chat protocols, and answers from a script. */
export interface ScriptedModel {
  readonly url: string;
  /** The last message of each call since `play`. */
  readonly prompts: string[];
  play(script: Script): void;
  stop(): void;
}

type Messages = { content: string | { text: string }[] }[];

export async function startModel(): Promise<ScriptedModel> {
  const prompts: string[] = [];
  let script: Script = [];
  const answer = (
    path: string,
    { messages, input }: { messages?: Messages; input?: Messages },
  ): [number, object] => {
    const content = (messages ?? input)?.at(-1)?.content;
    if (content === undefined) return [200, { data: [] }];
    const prompt = typeof content === 'string' ? content : content.map(({ text }) => text).join('');
    const index = prompts.push(prompt) - 1;
    const reply = typeof script === 'function' ? script(prompt, index) : (script[index] ?? script.at(-1));
    if (reply === undefined || (typeof reply === 'object' && 'status' in reply))
      return [reply?.status ?? 400, { error: { message: 'the script fails this call' } }];
    return [200, path.endsWith('/responses') ? asResponse(reply) : asCompletion(reply)];
  };

  const server = createServer(async (request, response) => {
    const asked = (await json(request).catch(() => ({}))) as { messages?: Messages; stream?: boolean };
    const [status, body] = answer(request.url!, asked);
    const streams = asked.stream && asked.messages && status === 200;
    response.writeHead(status, { 'content-type': streams ? 'text/event-stream' : 'application/json' });
    response.end(streams ? asStream(body as Completion) : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    prompts,
    play(next) {
      script = next;
      prompts.length = 0;
    },
    stop: () => server.close().closeAllConnections(),
  };
}

interface Completion {
  readonly id: string;
  readonly choices: readonly { index: number; message: object; finish_reason: string }[];
}

/** The whole reply as one chunk. */
function asStream({ id, choices }: Completion): string {
  const chunk = { id, choices: choices.map(({ message, ...rest }) => ({ ...rest, delta: message })) };
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`;
}

let callIds = 0;

function asCompletion(reply: Reply): Completion {
  const calls = toolCallsIn(reply).map(({ tool, input = {} }, index) => ({
    index,
    id: `call_${callIds++}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  const message = calls.length > 0 ? { content: null, tool_calls: calls } : { content: reply };
  return {
    id: 'scripted',
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: calls.length > 0 ? 'tool_calls' : 'stop',
      },
    ],
  };
}

function asResponse(text: Reply): object {
  const message = {
    id: 'scripted',
    type: 'message',
    role: 'assistant',
    content: [{ type: 'output_text', text, annotations: [] }],
  };
  return { id: 'scripted', object: 'response', status: 'completed', output: [message] };
}
