import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../src/common/json.ts';
import { readExport } from '../../src/export/read.ts';
import { LANGCHAIN, toWorkflow } from '../../src/export/workflow.ts';
import { LESSON_TABLES } from '../../src/lesson/tables.ts';
import { executionsIn } from '../../src/run/execution.ts';
import { startOf } from '../../src/run/start.ts';
import { withoutSystemColumns } from '../../src/run/tables/table.ts';
import type { Row, Step, TableSetup } from '../../src/run/types.ts';
import { startModel, type Script, type ScriptedModel } from './model.ts';
import { rest, send, type Access } from './server.ts';

export type TableSetups = Readonly<Record<string, TableSetup>>;

/** What came of a run in n8n. The names are those of an offline run's result. */
export interface Outcome {
  /** `timeout` if it was stopped at the deadline. */
  readonly status: string;
  readonly error?: { readonly node: string; readonly message: string };
  readonly route: readonly Step[];
  readonly modelCalls: number;
  readonly prompts: readonly string[];
  readonly rows: Record<string, Row[]>;
  /** As the API gives it, with its `id`. */
  readonly execution: JsonObject;
}

export interface Wait {
  readonly seconds?: number;
  /** The statuses that do not end the wait. Add `waiting` to see a paused execution to its end. */
  readonly through?: readonly string[];
}

const LESSON: TableSetups = Object.fromEntries(
  Object.entries(LESSON_TABLES).map(([name, columns]) => [name, { columns }]),
);
const PAGE = 250;
const EVERY_ROW = encodeURIComponent(
  JSON.stringify({ filters: [{ columnName: 'id', condition: 'gt', value: 0 }] }),
);

interface Column {
  readonly name: string;
  readonly type: string;
}

interface Table {
  readonly id: string;
  readonly name: string;
  readonly columns: readonly Column[];
}

function spelled(columns: readonly Column[]): string {
  return columns
    .map(({ name, type }) => `${name}:${type}`)
    .sort()
    .join();
}

/** Drives a running n8n, with a scripted model of its own. */
export class N8n {
  readonly url: string;
  readonly apiKey: string;
  readonly access: Access;
  readonly model: ScriptedModel;
  /** An OpenAI credential that leads to `model`. */
  readonly credential: { id: string; name: string };

  static async connect(access: Access): Promise<N8n> {
    const model = await startModel();
    const data = { apiKey: 'unused', url: model.url };
    const { id, name } = await rest<N8n['credential']>(access, 'POST', '/credentials', {
      name: 'Scripted model',
      type: 'openAiApi',
      data,
    });
    return new N8n(access, model, { id, name });
  }

  constructor(access: Access, model: ScriptedModel, credential: N8n['credential']) {
    this.url = access.url;
    this.apiKey = access.apiKey;
    this.access = access;
    this.model = model;
    this.credential = credential;
  }

  async close(): Promise<void> {
    this.model.stop();
    await this.api('DELETE', `/credentials/${this.credential.id}`);
  }

  /** Calls the public API, under `/api/v1`. It throws if n8n refuses. */
  async api<T = JsonObject>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await send(`${this.url}/api/v1${path}`, method, { 'x-n8n-api-key': this.apiKey }, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return JSON.parse(text || 'null') as T;
  }

  /** Imports a workflow and runs it on fresh tables: the lesson's, unless others are given. */
  async run(
    json: JsonObject,
    options: Wait & { replies?: Script; tables?: TableSetups } = {},
  ): Promise<Outcome> {
    await this.setTables(options.tables);
    return this.execute(await this.load(json), options);
  }

  /** Leaves n8n with just these tables and rows. A table that fits is emptied and kept, since creating one is slow. */
  async setTables(tables: TableSetups = LESSON): Promise<void> {
    const columnsOf = (name: string): Column[] =>
      Object.entries(tables[name]?.columns ?? LESSON_TABLES[name] ?? {}).map(([name, type]) => ({
        name,
        type,
      }));
    const kept = new Map<string, string>();
    for (const { id, name, columns } of await this.#tables()) {
      const fits = Object.hasOwn(tables, name) && spelled(columns) === spelled(columnsOf(name));
      await this.api(
        'DELETE',
        fits ? `/data-tables/${id}/rows/delete?filter=${EVERY_ROW}` : `/data-tables/${id}`,
      );
      if (fits) kept.set(name, id);
    }
    for (const [name, { rows = [] }] of Object.entries(tables)) {
      const id =
        kept.get(name) ??
        (await this.api<Table>('POST', '/data-tables', { name, columns: columnsOf(name) })).id;
      if (rows.length > 0) await this.api('POST', `/data-tables/${id}/rows`, { data: rows });
    }
  }

  /** The first 250 rows of each table. */
  async rows(): Promise<Record<string, Row[]>> {
    const rows: Record<string, Row[]> = {};
    for (const { id, name } of await this.#tables()) {
      const { data } = await this.api<{ data: Row[] }>(
        'GET',
        `/data-tables/${id}/rows?limit=${PAGE}&sortBy=id%3Aasc`,
      );
      rows[name] = data.map(withoutSystemColumns);
    }
    return rows;
  }

  /** Imports a workflow as a user would, choosing the scripted model and the tables, and gives its id. */
  async load(json: JsonObject): Promise<string> {
    const copy = structuredClone(json);
    const tables = await this.#tables();
    for (const node of toWorkflow(copy).nodes) {
      if (['lmChatOpenAi', 'embeddingsOpenAi', 'openAi'].some((type) => node.type === LANGCHAIN + type))
        node.json.credentials = { openAiApi: this.credential };
      const table = node.parameters.dataTableId;
      if (isObject(table) && table.mode === 'list')
        table.value = tables.find(({ name }) => name === table.cachedResultName)?.id ?? table.value;
    }
    const { name = 'Test', nodes, connections, pinData, settings = { executionOrder: 'v1' } } = copy;
    const saved = await rest<{ id: string }>(this.access, 'POST', '/workflows', {
      name,
      nodes,
      connections,
      pinData,
      settings,
    });
    return saved.id;
  }

  /** Clicks Execute on a saved workflow. The tables keep the rows that they have. */
  async execute(id: string, { replies = [], ...wait }: Wait & { replies?: Script } = {}): Promise<Outcome> {
    this.model.play(replies);
    const { name } = startOf(toWorkflow(await this.api('GET', `/workflows/${id}`)));
    const body = { triggerToStartFrom: { name } };
    const { executionId } = await rest<{ executionId: string }>(
      this.access,
      'POST',
      `/workflows/${id}/run`,
      body,
    );
    return this.outcomeOf(executionId, wait);
  }

  /** Waits for an execution to end or pause, and stops it at the deadline. */
  async outcomeOf(id: string, { seconds = 60, through = [] }: Wait = {}): Promise<Outcome> {
    const deadline = Date.now() + seconds * 1000;
    const isBusy = async (): Promise<boolean> => {
      const { status } = await this.api<{ status: string }>('GET', `/executions/${id}`);
      return ['new', 'running', ...through].includes(status);
    };
    let timedOut = false;
    while (!timedOut && (await isBusy())) {
      await sleep(40);
      timedOut = Date.now() > deadline;
    }
    if (timedOut) await rest(this.access, 'POST', `/executions/${id}/stop`);

    const execution = await this.api('GET', `/executions/${id}?includeData=true`);
    const { status, error, route } = executionsIn(readExport(JSON.stringify(execution)))[0]!;
    const prompts = [...this.model.prompts];
    const rows = await this.rows();
    return {
      status: timedOut ? 'timeout' : status,
      error,
      route,
      modelCalls: prompts.length,
      prompts,
      rows,
      execution,
    };
  }

  async #tables(): Promise<Table[]> {
    return (await this.api<{ data: Table[] }>('GET', `/data-tables?limit=${PAGE}`)).data;
  }
}
