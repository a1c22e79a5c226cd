import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { mainOutputs, reach, subNodes } from '../../export/graph.ts';
import { BASE, isStickyNote, LANGCHAIN, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { outputNames } from '../connections.ts';
import { givesJson } from '../nodes/json-mode.ts';
import { misfitsOf } from '../parameters/fit.ts';
import { SELECTORS } from '../parameters/schema.ts';
import { slotsFor } from '../parameters/slots.ts';
import { keyOf } from '../parameters/type-key.ts';
import { SLOTS } from '../settings.ts';
import type { Shape } from '../shape.ts';
import { conditionForm, loopForm, switchForm } from './branching-forms.ts';
import { codeForm, insertForm, llmForm, setForm } from './data-forms.ts';
import type { Form, Proposal } from './form.ts';
import { loopLine, type Plan } from './plan.ts';
import { code, listed, named } from './source.ts';
import { BLIND, parametersOf, type Sight } from './values.ts';

/** How a node is written. */
export interface Call extends Omit<Proposal, 'definition'> {
  readonly shape: Shape;
  readonly exits?: readonly string[];
}

const FORMS = new Map<string, Form>([
  [`${BASE}set`, setForm],
  [`${BASE}if`, conditionForm('if')],
  [`${BASE}filter`, conditionForm('filter')],
  [`${BASE}switch`, switchForm],
  [`${BASE}splitInBatches`, (node, sight) => loopLine(node) && loopForm(node, sight)],
  [`${BASE}code`, codeForm],
  [`${BASE}dataTable`, insertForm],
  [`${LANGCHAIN}chainLlm`, llmForm],
]);

/** The shortest form that loses nothing. `inputs` are the connections that do not close a loop. */
export function callFor(node: WorkflowNode, inputs: readonly Connection[], sight: Sight, plan: Plan): Call {
  if (inputs.length === 0) return startCall(node) ?? anyCall('start', node, sight);
  const hasOneModel = plan.attached.get(node)?.get('model')?.length === 1;
  if (node.type === `${LANGCHAIN}chainLlm` && (!hasOneModel || mayGiveJson(node)))
    return anyCall('node', node, sight);
  return shortCall(node, sight) ?? mergeCall(node, inputs, sight) ?? anyCall('node', node, sight);
}

function mayGiveJson(chain: WorkflowNode): boolean {
  const models = reach([chain], (host) => subNodes(host, SLOTS.model));
  return [...models].some(({ parameters }) => givesJson(parametersOf(parameters, BLIND) as object));
}

function shortCall(node: WorkflowNode, sight: Sight): Call | undefined {
  try {
    const proposal = FORMS.get(node.type)?.(node, sight);
    if (!proposal) return undefined;
    const { version, exits } = proposal.definition;
    const { parameters, shape } = proposal.definition.write({
      input: sight.input!,
      earlier: (name) => sight.earlier(name)!,
      marks: (row) => proposal.rows![row]!,
    });
    const isSame =
      version === node.json.typeVersion &&
      isDeepStrictEqual(JSON.parse(JSON.stringify(parameters)), node.parameters);
    const namesEveryOutput =
      !exits || mainOutputs(node).every(({ output }) => outputName(node, output, exits) !== undefined);
    return isSame && namesEveryOutput ? { ...proposal, shape, exits } : undefined;
  } catch (error) {
    // What a build would refuse in this form, such as text in a number column, is kept in the general one.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The name by which `on()` finds an output, if one does. */
export function outputName(
  node: WorkflowNode,
  output: number,
  exits?: readonly string[],
): string | undefined {
  const names = outputNames(node, exits);
  return names.indexOf(names[output]) === output ? names[output] : undefined;
}

function startCall(node: WorkflowNode): Call | undefined {
  const { content, ...look } = node.parameters;
  const isPlain = node.json.typeVersion === 1 && node.json.onError === undefined;
  if (isPlain && node.type === `${BASE}manualTrigger` && Object.keys(node.parameters).length === 0)
    return { method: 'manual', arguments: () => [], shape: {} };
  const isLook = Object.entries(look).every(
    ([key, value]) => ['width', 'height', 'color'].includes(key) && typeof value === 'number',
  );
  if (isPlain && isStickyNote(node) && typeof content === 'string' && isLook && node.outgoing.length === 0)
    return { method: 'note', arguments: () => [content, look], shape: {} };
  return undefined;
}

function mergeCall(node: WorkflowNode, inputs: readonly Connection[], sight: Sight): Call | undefined {
  const used = new Set(inputs.map(({ input }) => input));
  const isFull = used.size >= 2 && [...used].every((input) => input < used.size);
  const typed =
    node.type === `${BASE}merge` && node.version >= 2 && isFull ? typedParameters(node, sight) : undefined;
  if (!typed || (used.size > 2 && !('numberInputs' in typed.parameters))) return undefined;
  const { parameters, untypedParameters } = typed;
  const settings = { version: node.version === 3.2 ? undefined : node.version, untypedParameters };
  return { method: 'merge', arguments: () => [parameters], settings, shape: 'unknown' };
}

export function anyCall(method: 'start' | 'node' | 'subNode', node: WorkflowNode, sight: Sight): Call {
  const known = knownType(node);
  const canBeTyped = method !== 'subNode' || (known && slotsFor(known).length > 0);
  const typed = canBeTyped ? typedParameters(node, sight) : undefined;
  if (typed) {
    const { key, parameters, untypedParameters } = typed;
    return { method, arguments: () => [key, parameters], settings: { untypedParameters }, shape: 'unknown' };
  }
  const { typeVersion } = node.json;
  const version = typeof typeVersion === 'number' ? [typeVersion] : [];
  const type = code`${named('untyped')}(${listed([node.type, ...version])})`;
  return { method, arguments: () => [type, parametersOf(node.parameters, sight)], shape: 'unknown' };
}

/** Splits a built-in node's parameters into those that the catalog lists and the rest, which are mostly stale. */
function typedParameters(
  node: WorkflowNode,
  sight: Sight,
): { key: string; parameters: object; untypedParameters: unknown } | undefined {
  const key = node.json.typeVersion === node.version && keyOf(node.type, node.version);
  if (!key) return undefined;
  const misfits = new Set(misfitsOf(knownType(node)!, node.parameters).map(({ name }) => name));
  const part = (isMisfit: boolean): JsonObject =>
    Object.fromEntries(Object.entries(node.parameters).filter(([name]) => misfits.has(name) === isMisfit));
  // The other parameters are judged by the resource and the operation, and not at all under an unknown one.
  if (SELECTORS.some((name) => misfits.has(name)) && misfitsOf(knownType(node)!, part(false)).length > 0)
    return undefined;
  const parameters = parametersOf(part(false), sight) as object;
  return {
    key,
    parameters,
    untypedParameters: misfits.size > 0 ? parametersOf(part(true), BLIND) : undefined,
  };
}
