// What n8n 2 removed or turns off, from its own list of breaking changes (`modules/breaking-changes/rules/v2`).
import type { JsonPath } from '../common/json.ts';
import { words } from '../common/words.ts';
import type { Location } from '../export/location.ts';
import { BASE, parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { syntaxOf } from '../script/script.ts';
import { isExpression } from '../script/segments.ts';
import { constantOf, keyOf, spanOf, walk, type Place } from '../script/tree.ts';
import { baseType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';
import { codeOf, expressionsOf, isInUse, locationOf, type Site } from './sites.ts';

export interface Restriction {
  /** Follows the node's name. The nodes with one `does` have one cause. */
  readonly does: string;
  readonly remedy: string;
  /** An admin can allow it, so it may be meant. */
  readonly canBeAllowed: boolean;
  /** n8n fails on loading the workflow, whether the node would run or not. */
  readonly stopsEveryRun?: true;
}

export interface Restricted extends Location {
  readonly restriction: Restriction;
}

function excluded(label: string, other: string): Restriction {
  return {
    does: `is ${label} node, which n8n 2 turns off, so no run starts`,
    remedy: `${other}, or have the admin of a self-hosted n8n set NODES_EXCLUDE=[]`,
    canBeAllowed: true,
    stopsEveryRun: true,
  };
}

function removed(remedy: string): Restriction {
  return {
    does: 'is of a type that n8n 2 has removed, so no run starts',
    remedy,
    canBeAllowed: false,
    stopsEveryRun: true,
  };
}

const OF_SERVICE = removed('delete it, and reach the service with HTTP Request if it still exists');

const BY_TYPE = new Map<string, Restriction>([
  [`${BASE}executeCommand`, excluded('an Execute Command', 'run the command through an SSH node')],
  [`${BASE}localFileTrigger`, excluded('a Local File Trigger', 'start from another trigger')],
  [
    `${BASE}start`,
    removed('replace it with a Manual Trigger, or in a sub-workflow with When Executed by Another Workflow'),
  ],
  ...[...words('automizy crowdDev crowdDevTrigger kitemaker spontit')].map(
    (name) => [BASE + name, OF_SERVICE] as const,
  ),
]);

export function isRestrictedType(type: string): boolean {
  return BY_TYPE.has(type);
}

const ENV: Restriction = {
  does: 'reads $env, which n8n 2 denies',
  remedy:
    'keep a secret in a credential and any other value in an Edit Fields node, or have the admin of a self-hosted n8n set N8N_BLOCK_ENV_ACCESS_IN_NODE=false',
  canBeAllowed: true,
};

const PROCESS_ENV: Restriction = {
  does: "reads process.env, which does not hold the host's variables in n8n 2",
  remedy: 'keep a secret in a credential and any other value in an Edit Fields node',
  canBeAllowed: false,
};

const MODULE: Restriction = {
  does: 'loads a module, which n8n denies until it is allowed',
  remedy:
    'do that step with a node, or have the admin of a self-hosted n8n list the module in NODE_FUNCTION_ALLOW_BUILTIN or NODE_FUNCTION_ALLOW_EXTERNAL',
  canBeAllowed: true,
};

const PYODIDE: Restriction = {
  does: 'is written for the Python that n8n 2 has removed',
  remedy: 'choose Python as its language again, and read the input from _items or _item, by keys in brackets',
  canBeAllowed: false,
};

const FILE: Restriction = {
  does: 'uses a file outside ~/.n8n-files, which n8n 2 denies',
  remedy:
    'use a path in that folder, or have the admin of a self-hosted n8n add yours to N8N_RESTRICT_FILE_ACCESS_TO',
  canBeAllowed: true,
};

const FILE_NODES = new Set(
  [...words('readWriteFile readBinaryFile readBinaryFiles writeBinaryFile')].map((name) => BASE + name),
);

/** n8n Cloud allows these two. */
const USUAL_MODULES = words('crypto node:crypto moment');

export function restrictedIn(node: WorkflowNode): Restricted[] {
  const type = baseType(node);
  const found: Restricted[] = [];
  const ofType = BY_TYPE.get(type);
  if (ofType) found.push({ restriction: ofType, path: [...node.path, 'type'] });
  if (node.disabled) return found;
  const file = FILE_NODES.has(type) && fileOutside(node);
  if (file) found.push({ restriction: FILE, path: parameterPath(node, ...file) });
  for (const site of expressionsOf(node)) inScript(site, found);
  for (const site of codeOf(node)) {
    if (site.script.language !== 'python') inScript(site, found);
    else if (node.parameters.language === 'python')
      found.push({ restriction: PYODIDE, path: parameterPath(node, 'language') });
  }
  return found;
}

/** A path that starts with an expression can be anywhere. */
function fileOutside(node: WorkflowNode): JsonPath | undefined {
  const name = ['fileSelector', 'fileName', 'filePath'].find((one) => {
    const path = parameter(node, one);
    return (
      typeof path === 'string' &&
      /^[/\\.\w]/.test(isExpression(path) ? path.slice(1) : path) &&
      !path.includes('.n8n-files')
    );
  });
  return name ? [name] : undefined;
}

const MAY_BE_RESTRICTED = /\$env\b|\bprocess\.env\b|\brequire\s*\(/;

function inScript(site: Site, found: Restricted[]): void {
  if (!MAY_BE_RESTRICTED.test(site.script.text) || !isInUse(site)) return;
  const { tree } = syntaxOf(site.script);
  if (!tree) return;
  walk(tree, (place) => {
    const restriction = restrictionAt(place);
    if (restriction) found.push({ restriction, ...locationOf(site, spanOf(place.tree)) });
  });
}

function restrictionAt({ tree }: Place): Restriction | undefined {
  if (tree.type === 'MemberExpression' && tree.object.type === 'Identifier') {
    if (tree.object.name === '$env') return ENV;
    return tree.object.name === 'process' && keyOf(tree) === 'env' ? PROCESS_ENV : undefined;
  }
  if (tree.type === 'VariableDeclarator')
    return tree.init?.type === 'Identifier' && tree.init.name === '$env' ? ENV : undefined;
  if (tree.type !== 'CallExpression' || tree.callee.type !== 'Identifier' || tree.callee.name !== 'require')
    return undefined;
  const module = String(constantOf(tree.arguments[0]));
  // The LangChain Code node is there to load LangChain.
  return USUAL_MODULES.has(module) || /^@?langchain\b/.test(module) ? undefined : MODULE;
}
