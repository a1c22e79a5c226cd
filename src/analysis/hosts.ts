import { fact } from '../common/fact.ts';
import type { Json } from '../common/json.ts';
import type { Location } from '../export/location.ts';
import { parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { detoursOf, ownAddressesOf } from '../nodes/addresses.ts';
import { isExpression } from '../script/segments.ts';
import { secretsInText } from './secrets/detect.ts';

/** An address in a node's settings. */
export interface Destination extends Location {
  /** In lower case and punycode, with the port if it is not the usual one. Undefined where it is not certain. */
  readonly host: string | undefined;
}

/** The addresses that a node sends requests to. An app node has none, since its credential decides. */
export const destinationsOf: (node: WorkflowNode) => readonly Destination[] = fact((node) =>
  [...ownAddressesOf(node), ...detoursOf(node)].map(({ keys, address }) => ({
    host: hostOf(address),
    path: parameterPath(node, ...keys),
  })),
);

/** Every host that the node can reach, or undefined unless the export makes all of them certain. */
export function certainHosts(node: WorkflowNode): string[] | undefined {
  if (ownAddressesOf(node).length === 0) return undefined;
  const hosts = destinationsOf(node).map(({ host }) => host);
  return hosts.every((host) => host !== undefined) ? hosts : undefined;
}

/**
 * A host has to end before the first brace, which opens an expression or a tool's placeholder.
 * URL parsers disagree about user-info, backslashes and escapes, so a host with any of them is not certain.
 */
const ORIGIN = /^https?:\/\/[^\s/?#\\@%{}]+(?=[/?#]|$)/i;

/** The host of an address as n8n stores it, in expression mode or not. Undefined where it is not certain. */
export function hostOf(address: Json | undefined): string | undefined {
  if (typeof address !== 'string') return undefined;
  const origin = ORIGIN.exec(address.slice(isExpression(address) ? 1 : 0).trim())?.[0];
  // In lower case, a secret would no longer match its mask.
  if (!origin || !URL.canParse(origin) || secretsInText(origin).length > 0) return undefined;
  return new URL(origin).host;
}
