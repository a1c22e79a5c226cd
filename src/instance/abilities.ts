// The API does not tell n8n's version, but every version serves a description of the API itself.
import { parse } from 'yaml';
import { z } from 'zod';
import { isObject, objectsIn, tryParse, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { ApiError, unlessMissing, type Api } from './api.ts';

/** The keys that the API takes in an object, each with its JSON Schema. It refuses any other. */
export type Keys = ReadonlyMap<string, JsonObject>;

/** What one instance can do. */
export interface Abilities {
  /** An update can leave the published version of an active workflow alone. */
  readonly keepsDraft: boolean;
  readonly workflowKeys: Keys;
  readonly nodeKeys: Keys;
  readonly settingsKeys: Keys;
  readonly hasTables: boolean;
  readonly addsColumns: boolean;
  /** Otherwise a new table goes to the personal project of the key's owner. */
  readonly choosesTableProject: boolean;
  /** The scopes of the key. Undefined where n8n does not tell them. */
  readonly scopes: readonly string[] | undefined;
}

export interface Instance {
  readonly api: Api;
  readonly abilities: Abilities;
}

export async function abilitiesOf(api: Api): Promise<Abilities> {
  const description = await descriptionOf(api);
  const at = (start: Json | undefined, ...path: string[]): Json | undefined =>
    path.reduce((value, key) => resolved(description, valueAt(value, [key])), start);
  const operation = (method: string, path: string): Json | undefined =>
    operationIn(description, method, path);
  const bodyOf = (operation: Json | undefined): Json | undefined =>
    at(operation, 'requestBody', 'content', 'application/json', 'schema');
  const keysOf = (schema: Json | undefined): Keys => {
    const entries = Object.keys(at(schema, 'properties') ?? {}).map(
      (key) => [key, at(schema, 'properties', key) as JsonObject] as const,
    );
    return new Map(entries.filter(([, { readOnly }]) => !readOnly));
  };

  const update = operation('put', '/workflows/{}');
  const createTable = operation('post', '/data-tables');
  const workflowKeys = keysOf(bodyOf(update));
  return {
    keepsDraft: objectsIn(at(update, 'parameters')).some(
      ([parameter]) => at(resolved(description, parameter), 'name') === 'publishIfActive',
    ),
    workflowKeys,
    nodeKeys: keysOf(at(workflowKeys.get('nodes'), 'items')),
    settingsKeys: keysOf(workflowKeys.get('settings')),
    hasTables: !!createTable,
    addsColumns: !!operation('post', '/data-tables/{}/columns'),
    choosesTableProject: keysOf(bodyOf(createTable)).has('projectId'),
    scopes: operation('get', '/discover') ? await scopesOf(api) : undefined,
  };
}

/**
 * n8n fails to serve the file if it is installed under a folder whose name starts with a dot, as by npx or nvm.
 * The script of its API playground holds the same description.
 */
async function descriptionOf(api: Api): Promise<Json> {
  try {
    return await api.read('/openapi.yml', (text) => ifDescription(parseYaml(text)));
  } catch (error) {
    if (!(error instanceof ApiError) || (error.status !== 404 && error.status !== 500)) throw error;
    return api
      .read('/docs/swagger-ui-init.js', (text) => ifDescription(parsePlayground(text)))
      .catch(() => {
        throw new ApiError(
          `${error.message}. Without that file, push learns what n8n can do from its API playground: unset N8N_PUBLIC_API_SWAGGERUI_DISABLED in n8n`,
        );
      });
  }
}

function parseYaml(text: string): Json | undefined {
  try {
    return parse(text, { logLevel: 'error' }) as Json;
  } catch {
    return undefined;
  }
}

function parsePlayground(script: string): Json | undefined {
  return tryParse(/"swaggerDoc": (\{.*?^ {2}\})/ms.exec(script)?.[1] ?? '');
}

function ifDescription(json: Json | undefined): Json | undefined {
  return json && operationIn(json, 'put', '/workflows/{}') ? json : undefined;
}

/** `path` has `{}` for each parameter, since versions name them differently. */
function operationIn(description: Json, method: string, path: string): Json | undefined {
  const paths = valueAt(description, ['paths']);
  const written = Object.keys(isObject(paths) ? paths : {}).filter(
    (key) => key.replace(/\{\w+\}/g, '{}') === path,
  );
  return written.map((key) => valueAt(paths, [key, method])).find(isObject);
}

function resolved(description: Json, value: Json | undefined): Json | undefined {
  const pointer = valueAt(value, ['$ref']);
  if (typeof pointer !== 'string') return value;
  const steps = pointer.split('/').slice(1);
  return valueAt(
    description,
    steps.map((step) => decodeURIComponent(step).replaceAll('~1', '/')),
  );
}

async function scopesOf(api: Api): Promise<string[] | undefined> {
  const schema = z.object({ data: z.object({ scopes: z.array(z.string()) }) });
  return (await unlessMissing(api.request(schema, 'GET', '/discover')))?.data.scopes;
}
