import { tryParse, valueAt, type Json } from '../workflow/json.ts';
import { maskOf } from '../workflow/secrets/mask.ts';
import { UserError } from '../workflow/user-error.ts';

/** n8n's public API, on one instance. */
export interface Api {
  /** The instance's address, in one spelling. */
  readonly url: string;
  request<T>(method: 'GET' | 'POST' | 'PUT', path: string, body?: object): Promise<T>;
  /** Every entry of a paged list. */
  list<T>(path: string): Promise<T[]>;
}

export class ApiError extends UserError {
  /** Undefined if no answer came, and then the request may or may not have been carried out. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export interface Access {
  readonly url: string | undefined;
  readonly key: string | undefined;
  readonly allowHttp?: boolean;
}

const TIME_LIMIT_SECONDS = 60;
const PAGE_SIZE = 250;

export function connect(access: Access): Api {
  const url = instanceUrl(access);
  const key = access.key?.trim();
  if (!key) throw new UserError('set N8N_API_KEY to a key from Settings > n8n API in n8n');
  if (/[^!-~]/.test(key))
    throw new UserError('N8N_API_KEY holds a space or a character that no key has: copy it again');
  const mask = maskOf([key]);

  async function request<T>(method: string, path: string, body?: object): Promise<T> {
    const { response, text } = await exchange(`${url}/api/v1${path}`, {
      method,
      headers: { 'x-n8n-api-key': key!, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    }).catch((error: unknown) => {
      throw new ApiError(
        mask(`no answer from ${url}: ${networkCause(error)}. Check N8N_URL, and that n8n is running`),
      );
    });
    const json = tryParse(text);
    if (response.ok && typeof json === 'object' && json) return json as T;
    const refusal = refusalText(response, valueAt(json, ['message']));
    throw new ApiError(
      mask(`${method} ${url}/api/v1${path.split('?')[0]}: ${refusal}`),
      json ? response.status : 0,
    );
  }

  async function list<T>(path: string): Promise<T[]> {
    const entries: T[] = [];
    const cursors = new Set(['']);
    for (const cursor of cursors) {
      const query = cursor ? `cursor=${encodeURIComponent(cursor)}` : `limit=${PAGE_SIZE}`;
      const page = await request<{ data?: T[]; nextCursor?: string | null }>('GET', `${path}?${query}`);
      if (!Array.isArray(page.data))
        throw new ApiError(`${url} does not answer as n8n's API does: check N8N_URL`, 0);
      entries.push(...page.data);
      if (page.nextCursor) cursors.add(page.nextCursor);
    }
    return entries;
  }

  return { url, request, list };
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

const THIS_MACHINE = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Takes the address as people copy it: of the API, or of a page of the editor. */
function instanceUrl({ url = '', allowHttp }: Access): string {
  const parsed = URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  if (parsed?.protocol !== 'https:' && parsed?.protocol !== 'http:') {
    throw new UserError('set N8N_URL to the address of your n8n, such as https://n8n.example.com');
  }
  if (parsed.username || parsed.password)
    throw new UserError('take the user and password out of N8N_URL: the key is the login');
  if (parsed.protocol === 'http:' && !allowHttp && !THIS_MACHINE.test(parsed.hostname)) {
    throw new UserError(
      'N8N_URL starts with http://, so the key would travel in the clear: use https://, or add --allow-http on a network that you trust',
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

function refusalText({ status, headers }: Response, message: Json | undefined): string {
  if (status === 401) return 'n8n does not accept N8N_API_KEY. Make a new key under Settings > n8n API';
  if (status === 403)
    return 'the key is not allowed to do this. It needs the scopes for workflows and Data Tables';
  if (headers.has('location'))
    return `it redirects to ${headers.get('location')}. Set N8N_URL to where n8n itself answers`;
  if (typeof message === 'string') return `n8n answered ${status}, ${message}`;
  return `the answer (${status}) is not from n8n's API. Check N8N_URL, and that the public API is on`;
}
