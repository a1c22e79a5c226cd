import { valueAt, type Json, type JsonPath } from '../../common/json.ts';
import { subNodes } from '../../export/graph.ts';
import { LANGCHAIN, maxTries, parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { baseType } from '../../nodes/catalog/catalog.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';

/** A setting that makes a node call a model more often than the canvas shows. */
export interface Repeat {
  readonly cause: 'retry' | 'fallback' | 'auto-fix' | 'iterations';
  /** What it multiplies the calls by. Infinite where an expression decides. */
  readonly times: number;
  /** The node that has the setting: the one that calls the model, or its output parser. */
  readonly node: WorkflowNode;
  readonly path: JsonPath;
}

/** Takes a node that asks a model, or runs a workflow that does. */
export function repeatsOf(node: WorkflowNode): Repeat[] {
  return [retry(node), fallback(node), autoFix(node), iterations(node)].filter((repeat) => !!repeat);
}

const WORDING: Record<Repeat['cause'], (times: number) => string> = {
  retry: (times) => `Retry On Fail makes up to ${times} tries`,
  fallback: () => 'a fallback model is asked when the first one fails',
  'auto-fix': () => 'a reply that does not fit the format is sent back for repair',
  iterations: (times) =>
    Number.isFinite(times)
      ? `tools are used in up to ${times} rounds`
      : 'tools are used in rounds that have no fixed limit',
};

export function repeatText({ cause, times }: Repeat): string {
  return WORDING[cause](times);
}

/** A disabled sub-node is as good as unconnected. */
export function activeSubNodes(node: WorkflowNode, kind?: string): WorkflowNode[] {
  return subNodes(node, kind).filter(({ disabled }) => !disabled);
}

function retry(node: WorkflowNode): Repeat | undefined {
  const times = maxTries(node);
  return times > 1 ? { cause: 'retry', times, node, path: [...node.path, 'retryOnFail'] } : undefined;
}

function fallback(node: WorkflowNode): Repeat | undefined {
  if (!node.parameters.needsFallback || activeSubNodes(node, 'ai_languageModel').length < 2) return undefined;
  return { cause: 'fallback', times: 2, node, path: parameterPath(node, 'needsFallback') };
}

function autoFix(host: WorkflowNode): Repeat | undefined {
  const parsers = parameter(host, 'hasOutputParser') === false ? [] : activeSubNodes(host, 'ai_outputParser');
  for (const node of [host, ...parsers]) {
    const path = autoFixSetting(node);
    if (path) return { cause: 'auto-fix', times: 2, node, path };
  }
  return undefined;
}

const ALWAYS_FIXING = new Set([`${LANGCHAIN}outputParserAutofixing`, `${LANGCHAIN}informationExtractor`]);

function autoFixSetting(node: WorkflowNode): JsonPath | undefined {
  if (ALWAYS_FIXING.has(node.type)) return [...node.path, 'type'];
  // The option shows as on once it is added, but n8n reads it only where it is written.
  const keys = [['autoFix'], ['options', 'enableAutoFixing']].find(
    (keys) => valueAt(node.parameters, keys) === true,
  );
  return keys && parameterPath(node, ...keys);
}

const AGENTS = new Set([`${LANGCHAIN}agent`, `${LANGCHAIN}agentTool`]);
const AGENT_LIMIT = { option: 'maxIterations', unset: 10, firstCall: 0 };
/** A provider's own node counts the rounds of tool calls that follow its first request. */
const PROVIDER_LIMIT = { option: 'maxToolsIterations', unset: 15, firstCall: 1 };

/** A model that is offered no tool answers at once. The SQL agent brings its own. */
function iterations(node: WorkflowNode): Repeat | undefined {
  if (activeSubNodes(node, 'ai_tool').length === 0 && node.parameters.agent !== 'sqlAgent') return undefined;
  const isAgent = AGENTS.has(baseType(node));
  const { option, unset, firstCall } = isAgent ? AGENT_LIMIT : PROVIDER_LIMIT;
  const written = valueAt(node.parameters, ['options', option]);
  const predatesLimit = node.type === `${LANGCHAIN}openAi` && node.version < 1.5;
  const limit = predatesLimit ? 0 : wholeNumber(written ?? unset);
  // A provider's node takes 0 as no limit.
  const times = limit === 0 && !isAgent ? Infinity : limit + firstCall;
  const path = written === undefined ? [...node.path, 'type'] : parameterPath(node, 'options', option);
  return times > 1 ? { cause: 'iterations', times, node, path } : undefined;
}

function wholeNumber(value: Json): number {
  if (typeof value === 'number') return Math.ceil(value);
  const digits = typeof value === 'string' ? /^(?:=?(\d+)|=\{\{\s*(\d+)\s*\}\})$/.exec(value) : null;
  return Number(digits?.[1] ?? digits?.[2] ?? Infinity);
}
