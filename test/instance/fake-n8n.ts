import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as readJson } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import type { JsonObject } from '../../src/common/json.ts';
import { opaque } from '../support/secrets.ts';
import { descriptionOf, VERSIONS, type Version } from './versions.ts';

type Answer = [number, unknown, Record<string, string>?];

const refusal = (message: string, status = 400): Answer => [status, { message }];

/** As much of n8n's API as `push` and `pull` use, with pages of one entry. test/n8n/push.test.ts has the real one. */
export async function fakeN8n(version: Version = '2.40') {
  const can = VERSIONS[version];
  const n8n = {
    key: opaque(40, 'api key'),
    url: '',
    scopes: 'workflow:create workflow:read workflow:update dataTable:create dataTableColumn:create'.split(
      ' ',
    ),
    tables: [] as {
      id: string;
      name: string;
      projectId: string;
      columns: { name: string; type: string }[];
    }[],
    workflows: [] as JsonObject[],
    tags: [] as { id: string; name: string }[],
    projects: [] as { id: string; name: string }[],
    writes: [] as string[],
    /** The ids of the active workflows whose running version an update replaced. */
    republished: [] as string[],
    /** Answers a request in place of the API. */
    intercept: (_request: string, _carryOut: () => void): Answer | undefined => undefined,
  };

  function page(entries: object[], url: URL): Answer {
    const at = Number(url.searchParams.get('cursor') ?? 0);
    return [200, { data: entries.slice(at, at + 1), nextCursor: entries[at + 1] && `${at + 1}` }];
  }

  function changeTables(id: string | undefined, body): Answer {
    if (!can.tableChanges && (id || body.projectId)) return refusal('not found', 404);
    const columns = id ? [...n8n.tables.find((table) => table.id === id)!.columns, body] : body.columns;
    const names: string[] = columns.map(({ name }) => name.toLowerCase());
    if (names.some((name) => !/^[a-z]\w*$/.test(name) || name === 'id'))
      return refusal('Invalid column name');
    if (new Set(names).size < names.length) return refusal('duplicate column name', 500);
    if (id) n8n.tables.find((table) => table.id === id)!.columns.push(body);
    else n8n.tables.push({ projectId: 'mine', ...body, name: body.name.trim(), id: `t${n8n.tables.length}` });
    return [201, n8n.tables.at(-1)!];
  }

  function update(stored, body, url: URL): Answer {
    if (url.search && !can.keepsDraft) return refusal("Unknown query parameter 'publishIfActive'");
    const fits = (object: object, known: object) => Object.keys(object).every((key) => key in known);
    const { nodes, settings, nodeGroups = stored.nodeGroups ?? [] } = body;
    if (
      !fits(body, can.workflow) ||
      !fits(settings, can.settings) ||
      !nodes.every((node) => fits(node, can.node))
    )
      return refusal('request/body must NOT have additional properties');
    if (nodeGroups.some(({ nodeIds }) => !nodeIds.every((id) => nodes.some((node) => node.id === id))))
      return refusal('Group references a node that does not exist in the workflow');

    for (const node of nodes) node.id ??= crypto.randomUUID();
    delete settings.binaryMode;
    Object.assign(stored, body, { settings: { ...stored.settings, ...settings } });
    if (stored.settings.timezone === 'DEFAULT') delete stored.settings.timezone;
    if (stored.settings.executionTimeout === -1) delete stored.settings.executionTimeout;
    if (stored.active && !url.search) n8n.republished.push(stored.id);
    return [200, stored];
  }

  function answer(method: string, url: URL, body): Answer {
    const [collection, id, part] = url.pathname.split('/').slice(3);
    if (method !== 'GET') n8n.writes.push(`${method} ${url.pathname.slice('/api/v1'.length)}${url.search}`);
    if (collection === 'openapi.yml') return [200, stringify(descriptionOf(version))];
    if (collection === 'docs')
      return [
        200,
        `var options = ${JSON.stringify({ swaggerDoc: descriptionOf(version), customOptions: {} }, null, 2)};\nvar ui = {\n};`,
      ];
    if (collection === 'discover' && can.tableChanges) return [200, { data: { scopes: n8n.scopes } }];
    if (collection === 'data-tables' && can.tables)
      return method === 'GET' ? page(n8n.tables, url) : changeTables(id, body);
    if (collection === 'projects') return page(n8n.projects, url);
    if (collection === 'tags') {
      if (method === 'GET') return page(n8n.tags, url);
      n8n.tags.push({ ...body, id: `g${n8n.tags.length}` });
      return [201, n8n.tags.at(-1)];
    }
    if (collection !== 'workflows') return refusal('not found', 404);
    if (method === 'POST') {
      n8n.workflows.push({
        ...body,
        id: `w${n8n.writes.length}`,
        shared: [{ role: 'workflow:owner', projectId: 'mine' }],
      });
      return [200, n8n.workflows.at(-1)];
    }
    if (!id) {
      const project = url.searchParams.get('projectId');
      const isListed = ({ name, shared }) =>
        name.includes(url.searchParams.get('name') ?? '') &&
        (!project || shared.some(({ projectId }) => projectId === project));
      return page(n8n.workflows.filter(isListed), url);
    }
    const stored = n8n.workflows.find((workflow) => workflow.id === id);
    if (!stored) return refusal('Not Found', 404);
    if (part === 'tags')
      return [200, (stored.tags = body.map(({ id }) => n8n.tags.find((tag) => tag.id === id)))];
    return method === 'PUT' ? update(stored, body, url) : [200, stored];
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, n8n.url);
    const body = request.method === 'GET' ? {} : await readJson(request);
    const given = request.headers['x-n8n-api-key'] as string;
    const carryOut = () => answer(request.method!, url, body);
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
