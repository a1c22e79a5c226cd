import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { mainOutputs } from '../../export/graph.ts';
import type { Connection, WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { outputNames } from '../connections.ts';
import { withDerived, withoutDerived } from '../parameters/derived.ts';
import { misfitsOf } from '../parameters/fit.ts';
import { sampledFields } from '../parameters/outputs.ts';
import { SELECTORS } from '../parameters/schema.ts';
import { slotsFor } from '../parameters/slots.ts';
import { keyOf } from '../parameters/type-key.ts';
import type { Shape } from '../shape.ts';
import type { Form, Proposal } from './form.ts';
import type { Plan } from './plan.ts';
import { formOf, hasMergeForm, startForm } from './short-forms.ts';
import { code, listed, named } from './source.ts';
import { BLIND, parametersOf, type Sight } from './values.ts';

/** How a node is written. */
export interface Call extends Omit<Proposal, 'definition'> {
  readonly shape: Shape;
  readonly exits?: readonly string[];
}

/** The shortest form that loses nothing. `inputs` are the connections that do not close a loop. */
export function callFor(node: WorkflowNode, inputs: readonly Connection[], sight: Sight, plan: Plan): Call {
  if (inputs.length === 0) {
    const form = startForm(node);
    return form ? { ...form, shape: {} } : anyCall('start', node, sight);
  }
  const short = shortCall(formOf(node, plan), node, sight);
  return short ?? mergeCall(node, inputs, sight) ?? anyCall('node', node, sight);
}

function shortCall(form: Form | undefined, node: WorkflowNode, sight: Sight): Call | undefined {
  try {
    const proposal = form?.(node, sight);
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

function mergeCall(node: WorkflowNode, inputs: readonly Connection[], sight: Sight): Call | undefined {
  const used = new Set(inputs.map(({ input }) => input));
  const isFull = used.size >= 2 && [...used].every((input) => input < used.size);
  const typed = hasMergeForm(node) && isFull ? typedParameters(node, sight) : undefined;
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
    const shape = (method === 'node' && sampledFields(known!, parameters as JsonObject)) || 'unknown';
    return { method, arguments: () => [key, parameters], settings: { untypedParameters }, shape };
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
  const known = knownType(node)!;
  const short = withoutDerived(known, node.parameters);
  const rebuilt = withDerived(known, short);
  const misfits = new Set([
    ...misfitsOf(known, node.parameters).map(({ name }) => name),
    // A build would add to these what the export lacks.
    ...Object.keys(short).filter((name) => !isDeepStrictEqual(rebuilt[name], node.parameters[name])),
  ]);
  const part = (isMisfit: boolean): JsonObject =>
    Object.fromEntries(
      Object.entries(isMisfit ? node.parameters : short).filter(([name]) => misfits.has(name) === isMisfit),
    );
  // The other parameters are judged by the resource and the operation, and not at all under an unknown one.
  if (SELECTORS.some((name) => misfits.has(name)) && misfitsOf(known, part(false)).length > 0)
    return undefined;
  const parameters = parametersOf(part(false), sight) as object;
  return {
    key,
    parameters,
    untypedParameters: misfits.size > 0 ? parametersOf(part(true), BLIND) : undefined,
  };
}
