// The settings that say where a node's requests go.
import { valueAt, type Json, type JsonPath } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { parameter } from './catalog/parameters.ts';
import { parametersUsedAs } from './uses.ts';

interface AddressSetting {
  /** From the node's parameters. */
  readonly keys: JsonPath;
  readonly address: Json;
}

/** The addresses of a node that goes wherever its own settings say, such as HTTP Request. */
export function ownAddressesOf(node: WorkflowNode): AddressSetting[] {
  return parametersUsedAs(node, 'address').flatMap((name) => {
    const address = parameter(node, name);
    return address === undefined ? [] : { keys: [name], address };
  });
}

/** Options that send a node's requests somewhere else, or somewhere else as well. */
const DETOURS: JsonPath[] = [
  ['options', 'proxy'],
  ['options', 'pagination', 'pagination', 'nextURL'],
  ['options', 'baseURL'],
  ['options', 'endpointUrl'],
];

/** Many types share these options, and a community node can have them too, so no decoder lists them. */
export function detoursOf(node: WorkflowNode): AddressSetting[] {
  return DETOURS.flatMap((keys) => {
    const address = valueAt(node.parameters, keys);
    return address ? { keys, address } : [];
  });
}
