// The tools that are attached to an agent: what the model is offered, and what a call gives.
import { fact } from '../../common/fact.ts';
import { isObject, objectsIn, own, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { describe } from '../../nodes/describe.ts';
import { expressionsOf } from '../../nodes/sites.ts';
import { codeScript, syntaxOf } from '../../script/script.ts';
import { constantOf, walk, type Tree } from '../../script/tree.ts';
import { compileCode } from '../expression/compile.ts';
import { fitted } from '../models/fit.ts';
import { objectSchema, schemaOf } from '../models/schema.ts';
import { asText, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Ports, Turn } from '../state.ts';
import { attempt, NodeError } from '../stops.ts';
import type { ToolCall, ToolOffer, ToolUse } from '../types.ts';
import { attempted, finished, type Work } from '../work.ts';

export interface Tool {
  readonly offer: ToolOffer;
  /** The tool's node, with the item that its agent works on. */
  readonly turn: Turn;
  /** The node that asks a person before the tool runs. */
  readonly reviewer?: WorkflowNode;
}

export function toolsOf(host: Turn, at: number): Tool[] {
  const toolOf = (node: WorkflowNode, reviewer?: WorkflowNode): Tool => {
    const items = host.items.slice(at, at + 1);
    const turn: Turn = { ...host, node, items, inputs: [items], continues: false };
    return { offer: offerOf(turn), turn, reviewer };
  };
  return activeSubNodes(host.node, 'ai_tool').flatMap((node) =>
    isReviewer(node) ? activeSubNodes(node, 'ai_tool').map((inner) => toolOf(inner, node)) : toolOf(node),
  );
}

function isReviewer(node: WorkflowNode): boolean {
  return !!describe(node).question && activeSubNodes(node, 'ai_tool').length > 0;
}

/** The name by which a model knows the node of this name. */
export function asToolName(name: string): string {
  return name.replace(/[^\w-]+/g, '_').slice(0, 64);
}

function offerOf(turn: Turn): ToolOffer {
  const { node } = turn;
  const text = (name: string): string => asText(setting(turn, name) ?? '');
  // Older versions of n8n's own tools have a setting for the name.
  const isOwnTool = node.type.startsWith(`${LANGCHAIN}tool`);
  return {
    name: (isOwnTool && text('name')) || text('toolName') || asToolName(node.name),
    description:
      text('toolDescription') || (isOwnTool && text('description')) || `It ${describe(node).effect.does}.`,
    parameters: setting(turn, 'specifyInputSchema') === true ? schemaOf(turn, 0, 1.3) : inputSchemaOf(node),
  };
}

const FROM_AI_TYPES: Record<string, JsonObject> = {
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  json: { anyOf: [{ type: 'object' }, { type: 'array', items: {} }] },
};

/**
 * A tool takes what its `$fromAI` calls or placeholders name, and a vector store also its query. With none of these, a
 * node that is only a tool takes one text.
 */
const inputSchemaOf = fact((node: WorkflowNode): JsonObject => {
  const inputs: unknown[][] = objectsIn(valueAt(node.parameters, ['placeholderDefinitions', 'values'])).map(
    ([{ name, description, type }]) => [name, description, type],
  );
  for (const { script } of expressionsOf(node)) {
    const { tree } = syntaxOf(script);
    if (tree)
      walk(tree, ({ tree: call }) => {
        const callee = call.type === 'CallExpression' ? (call.callee as Tree) : undefined;
        if (
          call.type === 'CallExpression' &&
          callee?.type === 'Identifier' &&
          callee.name.toLowerCase() === '$fromai'
        )
          inputs.push(call.arguments.map(constantOf));
      });
  }
  if (node.parameters.mode === 'retrieve-as-tool') inputs.push(['input', 'What to search the store for']);
  if (inputs.length === 0 && (knownType(node)?.variant ?? 'node') === 'node')
    return { ...objectSchema({ input: { type: 'string' } }, []), additionalProperties: true };
  const fieldOf = ([name, description, type]: unknown[]): [string, JsonObject] => [
    asText(name),
    { ...(own(FROM_AI_TYPES, asText(type)) ?? { type: 'string' }), description: asText(description ?? '') },
  ];
  const required = inputs.filter((input) => input.length < 4).map(([name]) => asText(name));
  return objectSchema(Object.fromEntries(inputs.map(fieldOf)), [...new Set(required)]);
});

const isMcpClient = ({ turn }: Tool): boolean => turn.node.type === `${LANGCHAIN}mcpClientTool`;

/**
 * A failure goes back to the model as the tool's result, but with `isStrict` an input that does not fit fails the caller.
 * Only an MCP server knows its tools, so any other name is for it.
 */
export function* useTool(
  tools: readonly Tool[],
  { tool: name, input = {} }: ToolCall,
  isStrict = true,
): Work<ToolUse> {
  const tool =
    tools.find(({ offer, turn }) => offer.name === name || turn.node.name === name) ??
    tools.find(isMcpClient);
  if (!tool) return { tool: name, input, result: `${name} is not a valid tool, try another one.` };
  const { turn, offer, reviewer } = tool;
  const passed = reviewer && isObject(input.toolParameters) ? input.toolParameters : input;
  const toolInput = attempt(() => fitted(turn, offer.parameters, passed, 'the input') as JsonObject);
  if (toolInput instanceof NodeError) {
    const result = `Received tool input did not match expected schema: ${toolInput.message}`;
    if (isStrict) throw new NodeError(result);
    return { tool: name, input, result };
  }
  const refusal =
    reviewer && (yield* attempted(() => refusalBy(reviewer, tool, toolInput, input.hitlParameters)));
  const called = { ...turn, toolInput: isMcpClient(tool) ? { tool: name, ...input } : toolInput };
  const outputs = refusal ?? (yield* attempted(() => turn.run.execute(called)));
  return {
    tool: name,
    input,
    result:
      outputs instanceof NodeError
        ? `There was an error: "${outputs.message}"`
        : resultOf(turn.node, outputs),
  };
}

/** What the model is told in place of the tool's result, unless the person approves. */
function* refusalBy(
  node: WorkflowNode,
  { turn, offer }: Tool,
  parameters: JsonObject,
  asked: Json | undefined,
): Work<Ports | undefined> {
  const locals = { $tool: { name: offer.name, parameters } };
  const [[answer] = []] = yield* finished(
    turn.run.execute({ ...turn, node, locals, toolInput: isObject(asked) ? asked : {} }),
  );
  const approved = valueAt(answer?.json, ['data', 'approved']) ?? answer?.json.approved;
  return approved === true && !turn.run.waiting
    ? undefined
    : [[{ json: { response: 'The person did not approve this call.' } }]];
}

function resultOf(node: WorkflowNode, [items = []]: Ports): string {
  const response =
    items.length === 1 && knownType(node)?.variant === 'node' ? items[0]!.json.response : undefined;
  return typeof response === 'string' ? response : JSON.stringify(items.map(({ json }) => json));
}

const codeOf = fact((node: WorkflowNode) =>
  codeScript(`globalThis.query = $$query; ${asText(settingsOf(node).jsCode)}`, 'javascript'),
);

const codeTool: Execute = (turn) => {
  const { run, node, toolInput = {} } = turn;
  const query = setting(turn, 'specifyInputSchema') === true ? toolInput : toolInput.input;
  const result = run.spend(
    run.sandbox.evaluate(compileCode(codeOf(node)), { ...turn, locals: { query } }, 0, 'allItems'),
  );
  if (typeof result !== 'string' && typeof result !== 'number')
    throw new NodeError('Wrong output type returned');
  return [[{ json: { response: `${result}` } }]];
};

export default {
  [`${LANGCHAIN}toolCode`]: { execute: codeTool, when: (node) => settingsOf(node).language === 'javaScript' },
  [`${LANGCHAIN}toolThink`]: ({ toolInput }) => [[{ json: { response: toolInput?.input ?? '' } }]],
} satisfies Executors;
