import { z } from 'zod';
import { maskOf } from '../analysis/secrets/mask.ts';
import { tryParse, valueAt } from '../common/json.ts';
import { isLoopback } from '../common/loopback.ts';
import { UserError } from '../common/user-error.ts';

type Method = 'GET' | 'POST' | 'PUT';

/** n8n's public API, on one instance. */
export interface Api {
  /** The instance's address, in one spelling. */
  readonly url: string;
  /** An answer that does not fit `schema` is refused: whatever stands in front of n8n can answer in its place. */
  request<T>(schema: z.ZodType<T>, method: Method, path: string, body?: object): Promise<T>;
  /** Every entry of a paged list. */
  list<T>(schema: z.ZodType<T>, path: string, filter?: Readonly<Record<string, string>>): Promise<T[]>;
  /** The same, as the pages arrive. */
  pages<T>(schema: z.ZodType<T>, path: string, filter?: Readonly<Record<string, string>>): AsyncIterable<T[]>;
  /** Gets a text that is not JSON. `parse` gives undefined for one that is not n8n's. */
  read<T>(path: string, parse: (text: string) => T | undefined): Promise<T>;
}

export class ApiError extends UserError {
  /** Undefined if n8n itself did not answer, and then the request may or may not have been carried out. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** Undefined where n8n says that there is no such thing. */
export async function unlessMissing<T>(answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

export function isForbidden(error: unknown): boolean {
  return error instanceof ApiError && error.status === 403;
}

export interface Access {
  readonly url: string | undefined;
  /** Where the address and the key come from, for messages. */
  readonly urlName: string;
  readonly keyName: string;
  readonly key: string | undefined;
  readonly allowHttp?: boolean;
}

const TIME_LIMIT_SECONDS = 60;
const PAGE_SIZE = 250;

export function connect(access: Access): Api {
  const url = instanceUrl(access);
  const { urlName, keyName } = access;
  const key = access.key?.trim();
  if (!key) throw new UserError(`set ${keyName} to a key from Settings > n8n API in n8n`);
  if (/[^!-~]/.test(key))
    throw new UserError(`${keyName} holds a space or a character that no key has: copy it again`);
  const mask = maskOf([key]);

  async function send<T>(
    parse: (text: string) => T | undefined,
    method: Method,
    path: string,
    body?: object,
  ): Promise<T> {
    const { response, text } = await exchange(`${url}/api/v1${path}`, {
      method,
      headers: { 'x-n8n-api-key': key!, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    }).catch((error: unknown) => {
      throw new ApiError(
        mask(`no answer from ${url}: ${networkCause(error)}. Check ${urlName}, and that n8n is running`),
      );
    });
    const answer = response.ok ? parse(text) : undefined;
    if (answer !== undefined) return answer;
    const message = valueAt(tryParse(text), ['message']);
    const isFromN8n = response.status >= 400 && typeof message === 'string';
    const refusal = isFromN8n ? refusalText(response, message, keyName) : strangerText(response, urlName);
    throw new ApiError(
      mask(`${method} ${url}/api/v1${path.split('?')[0]}: ${refusal}`),
      isFromN8n ? response.status : undefined,
    );
  }

  function request<T>(schema: z.ZodType<T>, method: Method, path: string, body?: object): Promise<T> {
    return send((text) => schema.safeParse(tryParse(text)).data, method, path, body);
  }

  async function list<T>(schema: z.ZodType<T>, path: string, filter = {}): Promise<T[]> {
    const entries: T[] = [];
    for await (const page of pages(schema, path, filter)) entries.push(...page);
    return entries;
  }

  async function* pages<T>(schema: z.ZodType<T>, path: string, filter = {}): AsyncIterable<T[]> {
    const pageSchema = z.object({ data: z.array(schema), nextCursor: z.string().nullish() });
    const cursors = new Set(['']);
    for (const cursor of cursors) {
      const page = cursor ? { cursor } : { limit: `${PAGE_SIZE}` };
      // n8n refuses a `+` for a space.
      const query = Object.entries({ ...filter, ...page })
        .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
        .join('&');
      const { data, nextCursor } = await request(pageSchema, 'GET', `${path}?${query}`);
      yield data;
      if (nextCursor) cursors.add(nextCursor);
    }
  }

  return { url, request, list, pages, read: (path, parse) => send(parse, 'GET', path) };
}

/** A redirect is not followed, since the key would go with it. */
async function exchange(url: string, init: RequestInit): Promise<{ response: Response; text: string }> {
  const response = await fetch(url, {
    ...init,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000),
  });
  return { response, text: await response.text() };
}

/** Takes the address as people copy it: of the API, or of a page of the editor. */
export function instanceUrl({ url = '', urlName, allowHttp }: Omit<Access, 'key' | 'keyName'>): string {
  const parsed = URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  if (parsed?.protocol !== 'https:' && parsed?.protocol !== 'http:') {
    throw new UserError(`set ${urlName} to the address of your n8n, such as https://n8n.example.com`);
  }
  if (parsed.username || parsed.password)
    throw new UserError(`take the user and password out of ${urlName}: the key is the login`);
  if (parsed.protocol === 'http:' && !allowHttp && !isLoopback(parsed)) {
    throw new UserError(
      `${urlName} starts with http://, so the key would travel in the clear: use https://, or add --allow-http on a network that you trust`,
    );
  }
  return (
    parsed.origin +
    parsed.pathname.replace(/\/(?:api\/v1|home|workflow|projects|settings)(?:\/.*)?$|\/+$/, '')
  );
}

function networkCause(error: unknown): string {
  const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  if (name === 'TimeoutError') return `it took over ${TIME_LIMIT_SECONDS} seconds`;
  return cause?.message || cause?.code || message;
}

function refusalText({ status }: Response, message: string, keyName: string): string {
  if (status === 401) return `n8n does not accept ${keyName}. Make a new key under Settings > n8n API`;
  if (status === 403)
    return 'the key is not allowed to do this. Check its scopes under Settings > n8n API, and that its owner has access';
  return `n8n answered ${status}, ${message}`;
}

function strangerText({ status, headers }: Response, urlName: string): string {
  if (headers.has('location'))
    return `it redirects to ${headers.get('location')}. Set ${urlName} to where n8n itself answers`;
  return `the answer (${status}) is not from n8n's API. ${strangerAdvice(status, urlName)}`;
}

function strangerAdvice(status: number, urlName: string): string {
  if (status === 401 || status === 403) return 'A login or firewall in front of n8n must let /api/v1 through';
  if (status === 413) return 'A proxy in front of n8n must allow larger uploads';
  if (status === 429 || status >= 500) return 'n8n may be down or busy: try again';
  return `Check ${urlName}, and that the public API is on`;
}
