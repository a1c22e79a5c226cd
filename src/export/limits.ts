import { MAX_NESTING, NestingError, type Json } from '../common/json.ts';
import type { Workflow } from './workflow.ts';

/** The largest public export has 1.2 MB and 248 nodes, and an instance of 5,000 usual workflows takes about 100 MB. */
export const LIMITS = {
  /** Of one file, or of stdin. Parsing takes several times as much memory. */
  megabytes: 200,
  /** In one file. An empty list takes three bytes there, and ten times that in memory. */
  values: 10_000_000,
  /** Of one workflow. */
  nodes: 10_000,
  connections: 100_000,
} as const;

export const MOST_BYTES = LIMITS.megabytes * 2 ** 20;

export const TOO_LARGE = `it is over the limit of ${LIMITS.megabytes} MB`;

const overLimitOf = (limit: number, what: string): string =>
  `over the limit of ${limit.toLocaleString('en')} ${what}`;

/** Why a text is too much to parse. A usual one is too short to need counting. */
export function excessOfText(text: string): string | undefined {
  if (text.length > LIMITS.values && mostValuesIn(text, LIMITS.values) > LIMITS.values)
    return `it holds ${overLimitOf(LIMITS.values, 'JSON values')}`;
  return undefined;
}

/** Each value but the first follows one of three characters. The count stops just past `enough`. */
export function mostValuesIn(json: { indexOf(char: string, from: number): number }, enough: number): number {
  let values = 0;
  for (const opener of '[{,') {
    for (let at = json.indexOf(opener, 0); at >= 0 && values <= enough; at = json.indexOf(opener, at + 1))
      values++;
  }
  return values;
}

/** Past this check, any code may recurse over the JSON. */
export function excessOfNesting(json: Json): string | undefined {
  return isDeeperThan(MAX_NESTING, json) ? new NestingError().message : undefined;
}

function isDeeperThan(levels: number, json: Json | undefined): boolean {
  if (typeof json !== 'object' || json === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(json)) {
    for (const entry of json) if (isDeeperThan(levels - 1, entry)) return true;
  } else
    for (const key in json)
      if (typeof json[key] === 'object' && isDeeperThan(levels - 1, json[key])) return true;
  return false;
}

export function excessOfWorkflow({ nodes, connections, looseConnections }: Workflow): string | undefined {
  if (nodes.length > LIMITS.nodes) return `a workflow in it has ${overLimitOf(LIMITS.nodes, 'nodes')}`;
  if (connections.length + looseConnections.length > LIMITS.connections)
    return `a workflow in it has ${overLimitOf(LIMITS.connections, 'connections')}`;
  return undefined;
}
