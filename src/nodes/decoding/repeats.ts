// The settings that make a node call a model more often than the canvas shows.
import { valueAt, type JsonPath } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../catalog/parameters.ts';
import type { Repeat } from '../description.ts';
import { fixedCount } from './field-paths.ts';

/** A fallback model and an auto-fixing parser, which every chain and agent can have. */
export function secondCalls(node: WorkflowNode): Repeat[] {
  return [fallback(node), autoFix(node)].filter((repeat) => !!repeat);
}

function fallback(node: WorkflowNode): Repeat | undefined {
  if (!node.parameters.needsFallback || activeSubNodes(node, 'ai_languageModel').length < 2) return undefined;
  return {
    cause: 'fallback',
    times: 2,
    node,
    path: parameterPath(node, 'needsFallback'),
    remedy: 'turn off Enable Fallback Model',
  };
}

const ALWAYS_FIXING = new Map([
  [`${LANGCHAIN}informationExtractor`, 'put a Basic LLM Chain and a check in place of'],
  [`${LANGCHAIN}outputParserAutofixing`, 'attach the parser directly, without'],
]);

function autoFix(host: WorkflowNode): Repeat | undefined {
  const parsers = parameter(host, 'hasOutputParser') === false ? [] : activeSubNodes(host, 'ai_outputParser');
  for (const node of [host, ...parsers]) {
    const path = autoFixSetting(node);
    const advice = ALWAYS_FIXING.get(node.type) ?? 'turn off Auto-Fix Format in';
    if (path)
      return {
        cause: 'auto-fix',
        times: 2,
        node,
        path,
        remedy: `${advice} "${node.name}", and retry in a model node of its own`,
      };
  }
  return undefined;
}

function autoFixSetting(node: WorkflowNode): JsonPath | undefined {
  if (ALWAYS_FIXING.has(node.type)) return [...node.path, 'type'];
  // The option shows as on once it is added, but n8n reads it only where it is written.
  const keys = [['autoFix'], ['options', 'enableAutoFixing']].find(
    (keys) => valueAt(node.parameters, keys) === true,
  );
  return keys && parameterPath(node, ...keys);
}

/** The rounds in which a model uses tools. `times` turns the limit that an option sets into a number of calls. */
export function iterations(
  node: WorkflowNode,
  option: string,
  unset: number,
  times: (limit: number) => number,
): Repeat {
  const written = valueAt(node.parameters, ['options', option]);
  return {
    cause: 'iterations',
    times: times(fixedCount(written ?? unset)),
    node,
    path: written === undefined ? [...node.path, 'type'] : parameterPath(node, 'options', option),
    remedy: 'lower the limit on iterations in Options, or use a Basic LLM Chain if the task needs no tool',
  };
}
