import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { installN8n } from './install.ts';

/** How to reach a running n8n as its owner. It is plain data, so that it can be handed to another process. */
export interface Access {
  readonly url: string;
  readonly cookie: string;
  readonly apiKey: string;
}

export interface Server extends Access {
  readonly stop: () => Promise<void>;
}

const BOOT_SECONDS = 240;

const TURNED_OFF = [
  'N8N_COMMUNITY_PACKAGES_ENABLED',
  'N8N_DIAGNOSTICS_ENABLED',
  'N8N_DYNAMIC_BANNERS_ENABLED',
  'N8N_LICENSE_AUTO_RENEW_ENABLED',
  'N8N_PERSONALIZATION_ENABLED',
  'N8N_SECURE_COOKIE',
  'N8N_TEMPLATES_ENABLED',
  'N8N_VERIFIED_PACKAGES_ENABLED',
  'N8N_VERSION_NOTIFICATIONS_ENABLED',
];

const DISABLED_MODULES = ['community-packages', 'instance-ai', 'mcp-registry'];

/** Starts an empty n8n on free loopback ports, with a home of its own that `stop` removes. */
export async function startN8n(): Promise<Server> {
  const { node, n8n } = installN8n();
  const [port, brokerPort] = await Promise.all([freePort(), freePort()]);
  const home = mkdtempSync(join(tmpdir(), 'flowlatch-n8n-'));
  const log = openSync(join(home, 'log'), 'w');
  const guard = fileURLToPath(new URL('loopback-only.cjs', import.meta.url));
  const child = spawn(node, ['--require', guard, n8n, 'start'], {
    stdio: ['ignore', log, log],
    env: {
      TZ: 'UTC',
      ...Object.fromEntries(TURNED_OFF.map((name) => [name, 'false'])),
      // n8n starts its runner for Code nodes with the first `node` that it finds.
      PATH: join(node, '..'),
      HOME: home,
      N8N_USER_FOLDER: home,
      N8N_HOST: '127.0.0.1',
      N8N_LISTEN_ADDRESS: '127.0.0.1',
      N8N_PORT: `${port}`,
      // Only n8n 1 needs to be told.
      N8N_RUNNERS_ENABLED: 'true',
      N8N_RUNNERS_BROKER_PORT: `${brokerPort}`,
      N8N_RUNNERS_TASK_TIMEOUT: '20',
      N8N_GRACEFUL_SHUTDOWN_TIMEOUT: '3',
      // An older n8n does not start if this names a module that it lacks.
      N8N_DISABLED_MODULES: DISABLED_MODULES.filter((name) =>
        existsSync(join(n8n, '../../dist/modules', name)),
      ).join(),
    },
  });
  closeSync(log);
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill());
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  };

  try {
    const url = `http://127.0.0.1:${port}`;
    const cookie = await signUp(url, () => child.exitCode === null);
    return { url, cookie, apiKey: await createApiKey({ url, cookie }), stop };
  } catch (cause) {
    const said = readFileSync(join(home, 'log'), 'utf8').slice(-2000);
    await stop();
    throw new Error(`n8n did not start. Its log ends:\n${said}`, { cause });
  }
}

/** Calls the routes that the editor uses, and gives the `data` of the answer. */
export async function rest<T>(
  { url, cookie }: Omit<Access, 'apiKey'>,
  method: string,
  path: string,
  body?: unknown,
): Promise<T> {
  const response = await send(`${url}/rest${path}`, method, { cookie }, body);
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  return ((await response.json()) as { data: T }).data;
}

export function send(
  url: string,
  method: string,
  headers: Record<string, string>,
  body?: unknown,
): Promise<Response> {
  return fetch(url, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  });
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** n8n answers on its port before it has its routes, so it is up only once this gives a session. */
async function signUp(url: string, isAlive: () => boolean): Promise<string> {
  const owner = {
    email: 'owner@example.com',
    firstName: 'Test',
    lastName: 'Owner',
    password: `A1-${randomUUID()}`,
  };
  const deadline = Date.now() + BOOT_SECONDS * 1000;
  while (isAlive() && Date.now() < deadline) {
    const response = await send(`${url}/rest/owner/setup`, 'POST', {}, owner).catch(() => undefined);
    const cookie = response?.headers.getSetCookie()[0]?.split(';')[0];
    if (cookie) return cookie;
    await sleep(500);
  }
  throw new Error(isAlive() ? `no answer after ${BOOT_SECONDS} s` : 'it exited');
}

async function createApiKey(session: Omit<Access, 'apiKey'>): Promise<string> {
  const scopes = await rest<string[]>(session, 'GET', '/api-keys/scopes');
  const key = await rest<{ rawApiKey: string }>(session, 'POST', '/api-keys', {
    label: 'tests',
    scopes,
    expiresAt: null,
  });
  return key.rawApiKey;
}
