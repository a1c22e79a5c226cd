import { fact } from '../common/fact.ts';
import { valueAt, type Json, type JsonPath } from '../common/json.ts';
import type { Location } from '../export/location.ts';
import { parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { parametersUsedAs } from '../nodes/uses.ts';
import { isExpression } from '../script/segments.ts';
import { secretsInText } from './secrets/detect.ts';

/** An address in a node's settings. */
export interface Destination extends Location {
  /** In lower case and punycode, with the port if it is not the usual one. Undefined where it is not certain. */
  readonly host: string | undefined;
}

/** Options that send a node's requests somewhere else, or somewhere else as well. */
const DETOURS: JsonPath[] = [
  ['options', 'proxy'],
  ['options', 'pagination', 'pagination', 'nextURL'],
  ['options', 'baseURL'],
  ['options', 'endpointUrl'],
];

/** The addresses that a node sends requests to. An app node has none, since its credential decides. */
export const destinationsOf: (node: WorkflowNode) => readonly Destination[] = fact((node) => {
  const own = addressSettings(node).map((name) => destinationAt(node, [name], parameter(node, name)));
  const detours = DETOURS.flatMap((keys) => {
    const address = valueAt(node.parameters, keys);
    return address ? [destinationAt(node, keys, address)] : [];
  });
  return [...own, ...detours];
});

/** Every host that the node can reach, or undefined unless the export makes all of them certain. */
export function certainHosts(node: WorkflowNode): string[] | undefined {
  if (addressSettings(node).length === 0) return undefined;
  const hosts = destinationsOf(node).map(({ host }) => host);
  return hosts.every((host) => host !== undefined) ? hosts : undefined;
}

function addressSettings(node: WorkflowNode): string[] {
  return parametersUsedAs(node, 'address').filter((name) => parameter(node, name) !== undefined);
}

function destinationAt(node: WorkflowNode, keys: JsonPath, address: Json | undefined): Destination {
  return { host: hostOf(address), path: parameterPath(node, ...keys) };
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
