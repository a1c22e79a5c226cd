// A setting that can never apply is most likely misspelt. It is no error, since it may be for a newer n8n.
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { readExport, workflowsIn } from '../export/read.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import type { Allowance } from '../lint/schemas.ts';
import { lookUp } from '../nodes/catalog/catalog.ts';
import { operationOf } from '../nodes/operations/declared.ts';
import { operationsOf } from '../nodes/operations/offered.ts';
import { findFiles, readText } from './files.ts';
import { applyingTo, baseOf, type Settings } from './settings.ts';

/** Whether some export has a node of this type that passes the test. */
type InUse = (type: string, test?: (node: WorkflowNode) => boolean) => boolean;

/** Warnings of the overrides and allowances that fit none of these exports, and nothing in the config's folder. */
export function idleSettings(settings: Settings, exports: readonly string[]): string[] {
  const { config, configPath } = settings;
  if (!configPath) return [];
  const { overrides = [] } = config;
  const matchesSome = (pattern: string): boolean => {
    const entries = [{ files: [pattern] }];
    const matches = (path: string): boolean => applyingTo(path, entries, settings).length > 0;
    return someExport(exports, baseOf(pattern, configPath), matches);
  };
  const inUse: InUse = (type, test = () => true) =>
    someExport(exports, dirname(configPath), (path) => nodesOfType(type, path).some(test));

  const notices = [
    ...overrides
      .flatMap(({ files }) => files.filter((pattern) => !matchesSome(pattern)))
      .map((pattern) => `the override for ${pattern} matches no export: ${patternAdvice(pattern)}`),
    ...[config, ...overrides].flatMap(({ allow = {} }) => idleAllowances(allow, inUse)),
  ];
  return [...new Set(notices)].map((notice) => `${configPath}: ${notice}`);
}

function patternAdvice(pattern: string): string {
  return /^templates\b|\.[cm]?ts$/.test(pattern)
    ? 'give the path that `build` writes, and not the template'
    : 'correct the path, or delete it';
}

const EXPORT = /\.json$/i;

/** The disk is searched only if the exports at hand fail, and only as far as the first that passes. */
function someExport(atHand: readonly string[], place: string, test: (path: string) => boolean): boolean {
  if (atHand.some(test)) return true;
  for (const { path } of findFiles([place], EXPORT)) {
    if (EXPORT.test(path) && existsSync(path) && test(path)) return true;
  }
  return false;
}

function nodesOfType(type: string, path: string): WorkflowNode[] {
  try {
    // A pipe has been read already.
    const text = statSync(path).isFile() ? readText(path) : '';
    const workflows = text.includes(type) ? workflowsIn(readExport(text)) : [];
    return workflows.flatMap(({ nodes }) => nodes.filter((node) => node.type === type));
  } catch {
    return [];
  }
}

function idleAllowances({ nodeTypes = [], operations = {} }: Allowance, inUse: InUse): string[] {
  const strangers = [...nodeTypes, ...Object.keys(operations)].filter(
    (type) => !lookUp(type) && !inUse(type),
  );
  return [
    ...strangers.map(
      (type) =>
        `"allow" names the type ${type}, which flowlatch does not know and no export here has: copy it from the node's "type"`,
    ),
    ...Object.entries(operations)
      .filter(([type]) => !strangers.includes(type))
      .flatMap(([type, allowed]) => idleOperations(type, allowed, inUse)),
  ];
}

function idleOperations(type: string, allowed: readonly string[], inUse: InUse): string[] {
  const offered = operationsOf(type);
  return allowed
    .filter((one) => !offered.includes(one) && !inUse(type, (node) => operationOf(node) === one))
    .map((one) => `"allow" names the operation "${one}" of ${type}, ${operationAdvice(type, one, offered)}`);
}

function operationAdvice(type: string, written: string, offered: readonly string[]): string {
  if (!lookUp(type)) return 'which no export here uses: copy it from the node\'s "resource" and "operation"';
  if (offered.length === 0)
    return 'which has no operations: list it under "nodeTypes", or its host under "hosts"';
  const parts = written.toLowerCase().split(': ');
  const near = offered.filter((one) =>
    one
      .toLowerCase()
      .split(': ')
      .some((part) => parts.includes(part)),
  );
  return `which has none of that name: choose from "${(near.length > 0 ? near : offered).join('", "')}"`;
}
