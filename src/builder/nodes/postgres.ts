import { js, listOf, type Value } from '../expression.ts';
import type { NodeSettings } from '../settings.ts';
import type { Definition } from '../step.ts';
import { anyNode } from './any.ts';

/** A query with `$1`, `$2` and so on. n8n would split values at their commas, unless they come as one list. */
export function queryNode(query: string, values: readonly Value[]): Definition {
  // Postgres refuses a text that holds NUL.
  const queryReplacement = js`${listOf(values)}.map((value) => typeof value === 'string' ? value.replaceAll('\u0000', '\uFFFD') : value ?? null)`;
  const options = values.length > 0 ? { queryReplacement } : {};
  return anyNode('postgres@2.6', { operation: 'executeQuery', query, options });
}

export function postgresLogin(credential: string | undefined): NodeSettings {
  return credential === undefined ? {} : { credentials: { postgres: credential } };
}
