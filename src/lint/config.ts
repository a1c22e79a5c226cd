import { certainHosts } from '../analysis/hosts.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { operationOf } from '../nodes/operations/declared.ts';
import type { Allowance } from './schemas.ts';

/** Switches a rule off for one node, or for a whole file. */
export interface Ignore {
  readonly rule: string;
  readonly node?: string;
  readonly reason: string;
}

/** The forms of text in a config, each with the words that an error uses for it. */
export const TEXT_FORMS = {
  filled: { pattern: /\S/, expected: 'filled in' },
  files: {
    pattern: /^(?![!/]|\.\.\/)[^\\]+$/,
    expected:
      'a path or pattern inside the folder of this file, with forward slashes, such as "legacy/*.json"',
  },
  nodeType: {
    pattern: /^[^\s*]+\.[^\s*.]+$/,
    expected: 'a node type as an export spells it, such as "n8n-nodes-base.slack"',
  },
  operation: {
    pattern: /^[^:*=]+(?:: [^:*=]+)?$/,
    expected: 'an operation as a finding spells it, such as "message: post" or "insert"',
  },
  host: {
    pattern: /^(?:(?:\*\.[\w-]+\.)?[\w-][\w.-]*|\[[\da-fA-F:]+\])(?::\d+)?$/,
    expected: 'a host with no scheme or path, such as "api.example.com", "*.example.com" or "localhost:8080"',
  },
  prefix: { pattern: /^[a-z\d]{1,20}$/, expected: 'up to 20 small letters and digits, such as "dev"' },
  variable: {
    pattern: /^[A-Z_][A-Z\d_]{0,63}$/,
    expected: 'the name of a variable, in capitals, such as "N8N_PROD_KEY", and never the key itself',
  },
} as const;

/** Whether some allowances cover all that a node can reach. Nothing that the export calls the node counts. */
export function isAllowed(node: WorkflowNode, allowances: readonly Allowance[]): boolean {
  const allowedHosts = allowances.flatMap(({ hosts = [] }) => hosts);
  const isAllowedHost = (host: string): boolean => allowedHosts.some((allowed) => coversHost(allowed, host));
  return (
    allowances.some((allowance) => coversType(allowance, node)) ||
    (certainHosts(node)?.every(isAllowedHost) ?? false)
  );
}

function coversType({ nodeTypes = [], operations = {} }: Allowance, node: WorkflowNode): boolean {
  if (nodeTypes.includes(node.type)) return true;
  return Object.hasOwn(operations, node.type) && operations[node.type]!.includes(operationOf(node) ?? '');
}

function coversHost(allowed: string, host: string): boolean {
  const name = allowed.toLowerCase();
  return name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name;
}
