import { UserError } from '../common/user-error.ts';
import type { Wire } from '../export/connections.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import type { Port } from '../nodes/catalog/description.ts';
import { typesThatTake } from '../nodes/catalog/search.ts';
import { inputsOf, outputLabel, outputsOf } from '../nodes/ports.ts';
import { nodeNamed, wiresOf, withWires } from './draft.ts';

export interface Ends {
  readonly from: string;
  readonly to: string;
  /** The name or number of an output of `from`. */
  readonly output?: string | number;
  readonly input?: number;
}

/** Items go from `from` to `to`. A sub-node leads to the node that uses it, whichever way round they are given. */
export function connectNodes(draft: Workflow, ends: Ends): { draft: Workflow; wire: Wire } {
  let [from, to] = [nodeNamed(draft, ends.from), nodeNamed(draft, ends.to)];
  let kind = sharedKind(from, to);
  if (!kind) {
    kind = sharedKind(to, from);
    if (!kind || kind === 'main') throw new UserError(whyNot(from, to));
    [from, to] = [to, from];
  }
  const output = kind === 'main' ? chooseOutput(from, ends.output) : 0;
  const same = to.incoming.filter((one) => one.from === from && one.kind === kind && one.output === output);
  if (same.some(({ input }) => input === (ends.input ?? input))) {
    throw new UserError(`"${from.name}" is already connected to "${to.name}"`);
  }
  const wire = { from: from.name, to: to.name, kind, output, input: chooseInput(to, kind, ends.input) };
  return { draft: withWires(draft, [...wiresOf(draft), wire]), wire };
}

export function disconnectNodes(draft: Workflow, { from, to, output }: Ends): Workflow {
  const source = draft.byName.get(from);
  const index = source && output !== undefined ? chooseOutput(source, output) : undefined;
  const isMeant = (wire: Wire): boolean =>
    (wire.from === from && wire.to === to && wire.output === (index ?? wire.output)) ||
    (wire.kind !== 'main' && wire.from === to && wire.to === from);
  const wires = wiresOf(draft);
  const kept = wires.filter((wire) => !isMeant(wire));
  if (kept.length < wires.length) return withWires(draft, kept);
  const targets = nodeNamed(draft, from).outgoing.map((wire) => `"${wire.to.name}"`);
  throw new UserError(
    `"${from}" has no such connection to "${to}": it leads to ${targets.join(', ') || 'nothing'}`,
  );
}

const kindsOf = (ports: readonly Port[]): string[] => [...new Set(ports.map(({ kind }) => kind))];

/** A node whose ports are not known is taken to fit. */
function sharedKind(from: WorkflowNode, to: WorkflowNode): string | undefined {
  const [outputs, inputs] = [outputsOf(from), inputsOf(to)];
  const gives = outputs.open && outputs.ports.length === 0 ? ['main'] : kindsOf(outputs.ports);
  return gives.find(
    (kind) =>
      kindsOf(inputs.ports).includes(kind) || (inputs.open && (!knownType(to) || inputs.ports.length === 0)),
  );
}

const MOST_NAMED = 5;

function whyNot(from: WorkflowNode, to: WorkflowNode): string {
  const subKind = (node: WorkflowNode): string | undefined =>
    kindsOf(outputsOf(node).ports).find((kind) => kind !== 'main');
  const [sub, host] = subKind(from) || !subKind(to) ? [from, to] : [to, from];
  const kind = subKind(sub);
  if (!kind) {
    if (outputsOf(from).ports.length === 0) return `"${from.name}" has no output`;
    return `"${to.name}" takes no items${knownType(to)?.description.trigger ? ', since it is a trigger: connect it the other way' : ''}`;
  }
  const takes = kindsOf(inputsOf(host).ports).join(', ') || 'nothing';
  const setting = settingThatAdds(host, kind);
  const remedy = setting
    ? `Set ${setting} on "${host.name}" first`
    : `Attach it to a node such as ${typesThatTake(kind).slice(0, MOST_NAMED).join(', ')}`;
  return `"${sub.name}" is a sub-node that gives ${kind}, and "${host.name}" takes ${takes}. ${remedy}`;
}

/** The one change of a parameter that gives a node an input of this kind. */
function settingThatAdds(node: WorkflowNode, kind: string): string | undefined {
  const known = knownType(node);
  const candidates = known?.description.parameters.flatMap(({ name, type, options }) =>
    (type === 'boolean' ? [true] : (options ?? [])).map((value) => ({ name, value })),
  );
  const found = candidates?.find(({ name, value }) => {
    const changed = { ...node, parameters: { ...node.parameters, [name]: value }, facts: [] };
    return inputsOf(changed).ports.some((port) => port.kind === kind);
  });
  return found && `${found.name} to ${JSON.stringify(found.value)}`;
}

const MOST_OUTPUTS = 1000;

function chooseOutput(node: WorkflowNode, wanted: string | number | undefined): number {
  const { ports, open } = outputsOf(node);
  const labels = ports.map((_, index) => outputLabel(node, index));
  if (wanted === undefined && labels.filter((label) => label !== 'error').length <= 1) return 0;
  const named = labels.findIndex((label) => label?.toLowerCase() === String(wanted).toLowerCase());
  if (named >= 0 && typeof wanted === 'string') return named;
  if (/^\d+$/.test(String(wanted)) && Number(wanted) < (open ? MOST_OUTPUTS : ports.length))
    return Number(wanted);
  if (wanted === 'error')
    throw new UserError(`"${node.name}" has no error output: set its onError to continueErrorOutput first`);
  const choices = labels.map((label, index) => (label ? `"${label}"` : index)).join(' or ');
  throw new UserError(
    `"${node.name}" ${wanted === undefined ? 'has several outputs' : `has no output "${wanted}"`}: give ${choices} as output`,
  );
}

/** A Merge's inputs, and a model and its fallback, are filled in order. */
function chooseInput(node: WorkflowNode, kind: string, wanted: number | undefined): number {
  const { ports, open } = inputsOf(node);
  const slots = ports.filter((port) => port.kind === kind);
  const users = (index: number): string[] =>
    node.incoming
      .filter((wire) => wire.kind === kind && wire.input === index)
      .map(({ from }) => `"${from.name}"`);
  const firstFree = slots.findIndex((_, index) => users(index).length === 0);
  const input = wanted ?? Math.max(0, firstFree);
  if (input >= slots.length && !open)
    throw new UserError(`"${node.name}" has no input ${input}: they are numbered 0 to ${slots.length - 1}`);
  if (kind !== 'main' && users(input).length >= (slots[input]?.max ?? Infinity)) {
    throw new UserError(
      `"${node.name}" takes only one ${kind} there, and has ${users(input).join(', ')}: disconnect that first`,
    );
  }
  return input;
}
