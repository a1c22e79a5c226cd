// What n8n would refuse in an upload, found before the workflow and its tables are created.
import { z } from 'zod';
import { isObject, valueAt, type JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Abilities, Keys } from './abilities.ts';
import { groupsOf } from './groups.ts';

const LONGEST_NAME = 128;

const positionSchema = z.tuple([z.number(), z.number()]);
const targetSchema = z.object({ node: z.string(), type: z.string().min(1), index: z.int().min(0) });
const outputsSchema = z.record(z.string(), z.array(z.array(targetSchema).nullable()));

export function faultsOf(upload: Workflow, { nodeKeys, settingsKeys }: Abilities): string[] {
  const { name = '', nodes, json } = upload;
  const settings = isObject(json.settings) ? json.settings : {};
  return [
    ...(name.length > LONGEST_NAME ? [`its name is longer than ${LONGEST_NAME} characters`] : []),
    ...wrongValues(settings, settingsKeys).map((fault) => `the setting ${fault}`),
    ...nodes.flatMap((node) =>
      wrongValues(node.json, nodeKeys).map((fault) => `in "${node.name}", ${fault}`),
    ),
    ...nodes
      .filter(({ json }) => !positionSchema.safeParse(json.position).success)
      .map(({ name }) => `"${name}" needs a position of two numbers`),
    ...repeatedValues(upload, 'name'),
    ...repeatedValues(upload, 'id'),
    ...connectionFaults(upload),
    ...groupsOf(upload)
      .filter(({ members }) => members.includes(undefined))
      .map(({ name }) => `the group "${name}" lists a node that is not there`),
  ].map((fault) => `n8n would not take the workflow: ${fault}`);
}

function wrongValues(object: JsonObject, keys: Keys): string[] {
  return [...keys].flatMap(([key, { type, enum: choices }]) => {
    const value = object[key];
    if (value === undefined) return [];
    if (Array.isArray(choices))
      return choices.includes(value) ? [] : `${key} must be one of ${(choices as string[]).join(', ')}`;
    const isPlain = type === 'string' || type === 'number' || type === 'boolean';
    return isPlain && typeof value !== type ? `${key} must be a ${type}` : [];
  });
}

function repeatedValues({ nodes }: Workflow, key: 'name' | 'id'): string[] {
  const owners = new Map(nodes.map((node) => [node.json[key], node]));
  return nodes
    .filter((node) => node.json[key] && owners.get(node.json[key]) !== node)
    .map((node) => `"${node.name}" has the same ${key} as another node`);
}

function connectionFaults({ json: { connections }, byName, looseConnections }: Workflow): string[] {
  const sources = Object.keys(isObject(connections) ? connections : {});
  const missing = [...sources, ...looseConnections.map(({ to }) => to)].filter((name) => !byName.has(name));
  return [
    ...[...new Set(missing)].map((name) => `a connection names "${name}", which is no node`),
    ...sources
      .filter((source) => !outputsSchema.safeParse(valueAt(connections, [source])).success)
      .map(
        (source) =>
          `the connections from "${source}" must be lists of { node, type, index }, one list for each output`,
      ),
  ];
}
