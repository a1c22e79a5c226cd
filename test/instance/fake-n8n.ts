import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as readJson } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { opaque } from '../support/secrets.ts';

interface Stored {
  id: string;
  name: string;
  active?: boolean;
  nodes: { name: string; parameters: Record<string, unknown>; credentials?: object }[];
}

/** As much of n8n's API as `push` uses, with pages of one entry. test/n8n/push.test.ts has the real one. */
export async function fakeN8n() {
  const n8n = {
    key: opaque(40, 'api key'),
    url: '',
    tables: [] as {
      id: string;
      name: string;
      projectId: string;
      columns: { name: string; type: string }[];
    }[],
    workflows: [] as Stored[],
    writes: [] as string[],
    /** Answers a request in place of the API. */
    intercept: (
      _request: string,
      _carryOut: () => void,
    ): [number, unknown, Record<string, string>?] | undefined => undefined,
  };

  function answer(
    method: string,
    url: URL,
    body: Stored & (typeof n8n.tables)[0] & { type: string },
  ): [number, object] {
    const [collection, id] = url.pathname.split('/').slice(3);
    if (method !== 'GET') n8n.writes.push(`${method} ${url.pathname.slice('/api/v1'.length)}${url.search}`);
    if (collection === 'data-tables') {
      const at = Number(url.searchParams.get('cursor') ?? 0);
      if (method === 'GET')
        return [200, { data: n8n.tables.slice(at, at + 1), nextCursor: n8n.tables[at + 1] && `${at + 1}` }];
      if (id) n8n.tables.find((table) => table.id === id)!.columns.push(body);
      else n8n.tables.push({ ...body, id: `t${n8n.tables.length}` });
      return [201, n8n.tables.at(-1)!];
    }
    if (method === 'POST') n8n.workflows.push({ ...body, id: `w${n8n.writes.length}` });
    const stored = id ? n8n.workflows.find((workflow) => workflow.id === id) : n8n.workflows.at(-1);
    if (!stored) return [404, { message: 'Not Found' }];
    return [200, Object.assign(stored, body, { shared: [{ role: 'workflow:owner', projectId: 'mine' }] })];
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, n8n.url);
    const body = request.method === 'GET' ? {} : await readJson(request);
    const given = request.headers['x-n8n-api-key'] as string;
    const carryOut = () => answer(request.method!, url, body as never);
    const [status, json, headers] =
      given === n8n.key
        ? (n8n.intercept(`${request.method} ${url.pathname}`, carryOut) ?? carryOut())
        : [401, { message: `unauthorized ${given}` }];
    response.writeHead(status, headers).end(typeof json === 'string' ? json : JSON.stringify(json));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  n8n.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => new Promise<void>((closed) => server.close(() => closed()).closeAllConnections());
  onTestFinished(stop);
  return Object.assign(n8n, { stop });
}
