// Replies from a real model, by OpenAI's chat completions protocol.
import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, objectsIn, tryParse, valueAt, type Json } from '../../common/json.ts';
import { isLoopback } from '../../common/loopback.ts';
import { UserError } from '../../common/user-error.ts';
import type { Workflow } from '../../export/workflow.ts';
import { modelsOf } from '../../nodes/models.ts';
import { count } from '../../report/terminal.ts';
import type { ModelRequest, Reply } from '../../run/types.ts';
import { ModelStop } from '../../scenario/play.ts';
import type { TestReport } from '../../scenario/report.ts';

export interface ModelSettings {
  readonly model: string;
  readonly baseUrl?: string;
  readonly keyEnv: string;
  readonly maxCalls: number;
  /** In seconds, for one call. */
  readonly timeout: number;
}

const MOST_TRIES = 4;
const LONGEST_WAIT = 60;

/** Too many requests, and a server or gateway that is busy. */
const PASSING = new Set([429, 502, 503, 529]);

export class LiveModel {
  private readonly settings: ModelSettings;
  private readonly url: URL;
  private readonly key: string;
  private readonly sendsKey: boolean;
  private readonly notify: (message: string) => void;
  private calls = 0;
  private tokens: { input: number; output: number } | null = { input: 0, output: 0 };

  constructor(settings: ModelSettings, notify: (message: string) => void) {
    this.settings = settings;
    this.notify = notify;
    this.url = endpointOf(settings.baseUrl);
    this.key = process.env[settings.keyEnv]?.trim() ?? '';
    this.sendsKey = this.key !== '' && (this.url.protocol === 'https:' || isLoopback(this.url));
    if (/[^!-~]/.test(this.key))
      throw new UserError(`${settings.keyEnv} holds a character that no key has: copy the key again`);
  }

  get usage(): NonNullable<TestReport['model']> {
    return { name: this.settings.model, calls: this.calls, tokens: this.tokens };
  }

  /** A server can repeat the key in an error or a reply. A word such as `ollama` stands in for a key, and is none. */
  withoutKey(text: string): string {
    return this.key.length < 8 ? text : text.replaceAll(this.key, '***');
  }

  async reply(request: ModelRequest, workflow: Workflow): Promise<Reply> {
    const { maxCalls, model } = this.settings;
    if (this.calls >= maxCalls)
      throw new ModelStop(
        `the limit of ${count(maxCalls, 'model call')} is reached: raise it with --max-calls`,
      );
    const answer = await this.post(
      JSON.stringify({ model, temperature: temperatureOf(request, workflow), ...bodyOf(request) }),
    );
    const message = valueAt(answer, ['choices', 0, 'message']);
    if (!isObject(message)) throw this.stop('gave no chat completion: --base-url usually ends in /v1');
    this.calls++;
    const [input, output] = ['prompt_tokens', 'completion_tokens'].map((key) =>
      valueAt(answer, ['usage', key]),
    );
    const isCounted = typeof input === 'number' && typeof output === 'number';
    this.tokens =
      this.tokens && isCounted
        ? { input: this.tokens.input + input, output: this.tokens.output + output }
        : null;
    return replyOf(message);
  }

  private async post(body: string): Promise<Json | undefined> {
    for (let tries = 1; ; tries++) {
      const { status, headers, text } = await this.exchange(body);
      const json = tryParse(this.withoutKey(text));
      if (status < 300) return json;
      const wait = Number(headers.get('retry-after') ?? NaN);
      const seconds = wait >= 0 ? wait : 2 ** tries;
      const isOutOfCredit = valueAt(json, ['error', 'code']) === 'insufficient_quota';
      if (!PASSING.has(status) || isOutOfCredit || tries === MOST_TRIES || seconds > LONGEST_WAIT)
        throw this.refusal(status, json);
      this.notify(
        `${this.url.host} ${status === 429 ? 'limits the rate of calls' : 'is busy'}: trying again in ${seconds} s`,
      );
      await sleep(seconds * 1000);
    }
  }

  private async exchange(body: string): Promise<{ status: number; headers: Headers; text: string }> {
    const { timeout } = this.settings;
    try {
      const response = await fetch(this.url, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(this.sendsKey && { authorization: `Bearer ${this.key}` }),
        },
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(Math.min(Math.ceil(timeout * 1000), 2 ** 31 - 1)),
      });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      const { name, cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
      if (name === 'TimeoutError') throw this.stop(`timed out after ${timeout} s: allow more with --timeout`);
      throw this.stop(
        `cannot be reached (${cause?.code ?? cause?.message ?? message}): check that it runs, and --base-url`,
      );
    }
  }

  private refusal(status: number, json: Json | undefined): ModelStop {
    const { keyEnv, model } = this.settings;
    // What a server says about a key quotes parts of it.
    if (status === 401 || status === 403) {
      if (this.sendsKey) return this.stop(`refused the key (${status}): check ${keyEnv}`);
      const advice = this.key
        ? 'none is sent over plain http to another machine, so use https'
        : `put it in ${keyEnv}`;
      return this.stop(`wants a key (${status}): ${advice}`);
    }
    const said = [valueAt(json, ['error', 'message']), valueAt(json, ['error'])].find(
      (text) => typeof text === 'string',
    );
    const quoted = said ? `. It says: ${said.slice(0, 300)}` : '';
    if (status === 429)
      return this.stop(
        `holds to its rate limit or quota (429): try again later, or with fewer examples${quoted}`,
      );
    if (status === 404)
      return this.stop(
        `has no model "${model}" at ${this.url.pathname} (404): check --model and --base-url${quoted}`,
      );
    if (status < 400)
      return this.stop(`redirects (${status}): give the address that it leads to as --base-url`);
    return this.stop(`failed with status ${status}${quoted}`);
  }

  private stop(what: string): ModelStop {
    return new ModelStop(this.withoutKey(`the model's server at ${this.url.host} ${what}`));
  }
}

function endpointOf(base: string | undefined): URL {
  const url = base !== undefined && URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(
      "--model needs the server's address in --base-url or OPENAI_BASE_URL, such as http://localhost:11434/v1 for Ollama",
    );
  if (url.username || url.password)
    throw new UserError('the address holds a login: take it out, and put the key in the environment');
  url.pathname = `${url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '') || '/v1'}/chat/completions`;
  return url;
}

function temperatureOf({ node }: ModelRequest, workflow: Workflow): Json | undefined {
  const asker = workflow.byName.get(node);
  const holders = asker ? [...modelsOf(asker).slice(0, 1), asker] : [];
  return holders
    .map(({ parameters }) => valueAt(parameters, ['options', 'temperature']))
    .find((value) => typeof value === 'number');
}

const ROLES: Readonly<Record<string, string>> = { human: 'user', ai: 'assistant', model: 'assistant' };

function bodyOf({ messages, prompt, tools = [], toolUses = [], format }: ModelRequest): object {
  const turns = toolUses.flatMap(({ tool, input, result }, at) => {
    // Mistral takes only ids of nine letters and digits.
    const id = `call${`${at}`.padStart(5, '0')}`;
    const call = { id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    return [
      { role: 'assistant', content: '', tool_calls: [call] },
      { role: 'tool', tool_call_id: id, content: result },
    ];
  });
  return {
    messages: [
      ...messages.map(({ role, text }) => ({ role: ROLES[role] ?? role, content: text })),
      { role: 'user', content: prompt },
      ...turns,
    ],
    tools: tools.length > 0 ? tools.map((offer) => ({ type: 'function', function: offer })) : undefined,
    response_format:
      format &&
      (format.schema
        ? { type: 'json_schema', json_schema: { name: 'reply', schema: format.schema } }
        : { type: 'json_object' }),
  };
}

function replyOf(message: Json): Reply {
  const calls = objectsIn(valueAt(message, ['tool_calls'])).flatMap(([call]) => {
    const [tool, given] = ['name', 'arguments'].map((key) => valueAt(call, ['function', key]));
    const input = typeof given === 'string' ? tryParse(given) : given;
    return typeof tool === 'string' ? { tool, input: isObject(input) ? input : {} } : [];
  });
  const content = valueAt(message, ['content']);
  return calls.length > 0 ? calls : typeof content === 'string' ? content : '';
}
