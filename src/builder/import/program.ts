import { mainInputs, mainOutputs } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { Routes } from '../routes.ts';
import { anyCall, callFor, outputName, type Call } from './calls.ts';
import { Declarations } from './declarations.ts';
import { fanOrders, LONGEST_CHAIN, loopLine, planOf, type Plan } from './plan.ts';
import { optionsOf, placementOf, settingsOf } from './settings.ts';
import { argumentList, code, listed, named, Source, toSource } from './source.ts';
import type { Sight } from './values.ts';

export interface Program {
  readonly declarations: Declarations['all'];
  readonly result: Source;
}

/** A workflow as constants, one for each sub-node and each unbranched run of nodes, and a call of `workflow()`. */
export function programOf(workflow: Workflow, title: string): Program {
  const plan = planOf(workflow);
  const calls = callsOf(workflow, plan);
  const writer = new Writer(plan, calls);
  const ends = writer.write();
  const orders = fanOrders(plan);
  const canvas = Object.fromEntries(
    [...calls].map(([node, { rows }]) => [
      node.name,
      { ...placementOf(title, node, rows), order: orders.get(node) },
    ]),
  );
  const options = { ...optionsOf(workflow), canvas };
  const result = code`${named('workflow')}(${title}, ${ends}, ${options})`;
  return { declarations: writer.declarations.all, result };
}

function forwardInputs(node: WorkflowNode, { back }: Plan): Connection[] {
  return mainInputs(node).filter((connection) => !back.has(connection));
}

/** Chooses each node's form. It follows the items' shapes as a build does, to know which paths will type-check. */
function callsOf({ byName }: Workflow, plan: Plan): Map<WorkflowNode, Call> {
  const calls = new Map<WorkflowNode, Call>();
  const routes = new Routes();
  for (const node of plan.nodes) {
    const inputs = forwardInputs(node, plan);
    const ends = inputs.map(({ from, output, input }) => ({
      from: from.name,
      output: outputName(from, output, calls.get(from)!.exits) ?? output,
      input,
    }));
    const sight: Sight = {
      input: routes.arrive(node.name, ends),
      earlier: (name) => routes.shapeBefore(node.name, name),
    };
    const call = callFor(node, inputs, sight, plan);
    routes.leave(node.name, call.shape, call.exits);
    calls.set(node, call);
  }
  const sight: Sight = { input: 'unknown', earlier: (name) => (byName.has(name) ? 'unknown' : undefined) };
  for (const node of plan.subNodes) calls.set(node, anyCall('subNode', node, sight));
  return calls;
}

class Writer {
  readonly declarations = new Declarations();
  readonly #plan: Plan;
  readonly #calls: ReadonlyMap<WorkflowNode, Call>;
  /** The constant that holds a sub-node, or the chain that ends at a node. */
  readonly #constants = new Map<WorkflowNode, Source>();
  /** The connections that are written inside a `loop()`. */
  readonly #inLoops: ReadonlySet<Connection>;

  constructor(plan: Plan, calls: ReadonlyMap<WorkflowNode, Call>) {
    this.#plan = plan;
    this.#calls = calls;
    this.#inLoops = new Set(
      [...calls].flatMap(([node, { method }]) => (method === 'loop' ? loopLine(node)! : [])),
    );
  }

  /** Declares every node, and gives what `workflow()` must be handed to reach them all. */
  write(): Source[] {
    const { subNodes, nodes, attached, wires, back } = this.#plan;
    for (const node of subNodes)
      this.#constants.set(node, this.declarations.add(node.name, this.#head(node)));
    const used = new Set([...attached.values()].flatMap((slots) => [...slots.values()].flat()));
    const ends = subNodes.filter((node) => !used.has(node)).map((node) => this.#constants.get(node)!);

    const notes = nodes.filter((node) => this.#calls.get(node)!.method === 'note');
    const inBodies = [...this.#inLoops].filter((line) => !back.has(line)).map(({ to }) => to);
    const written = new Set([...notes, ...inBodies]);
    for (const node of nodes) if (!written.has(node)) ends.push(...this.#chainFrom(node, written));

    for (const { from, to, kind, output, input } of wires) {
      const wire = { kind, output: output || undefined, input: input || undefined };
      ends.push(code`${named('connect')}(${from.name}, ${to.name}, ${wire})`);
    }
    const noteCalls = notes.map((note) => this.#head(note));
    if (notes.length > 0) ends.push(code`...${this.declarations.add('notes', toSource(noteCalls))}`);
    return ends;
  }

  /** Declares the run of nodes that starts here, and gives the ends that nothing else goes on from. */
  #chainFrom(first: WorkflowNode, written: Set<WorkflowNode>): Source[] {
    const links = [this.#head(first)];
    let last = first;
    for (let next = this.#onward(last); next && links.length < LONGEST_CHAIN; next = this.#onward(last)) {
      links.push(this.#leaving(next, this.#entering(next), this.#step(next.to)));
      last = next.to;
      written.add(last);
    }
    const exits = this.#exitsOf(last);
    const backs = exits.filter((exit) => this.#plan.back.has(exit));
    const goingBack = backs.map((exit) =>
      this.#leaving(exit, this.#entering(exit), code`.backTo(${exit.to.name})`),
    );
    if (exits.length === 1 && backs.length === 1)
      return [this.declarations.add(last.name, listed([...links, ...goingBack], ''))];
    const constant = this.declarations.add(last.name, listed(links, ''));
    this.#constants.set(last, constant);
    return exits.length === 0 ? [constant] : goingBack.map((rest) => code`${constant}${rest}`);
  }

  #exitsOf(node: WorkflowNode): Connection[] {
    return mainOutputs(node).filter((connection) => !this.#inLoops.has(connection));
  }

  /** The connection by which a run goes on: the only way out of one node, and the only way into the next. */
  #onward(node: WorkflowNode): Connection | undefined {
    const [only, other] = this.#exitsOf(node);
    return only && !other && !this.#plan.back.has(only) && forwardInputs(only.to, this.#plan).length === 1
      ? only
      : undefined;
  }

  #leaving({ from, output }: Connection, ...rest: Source[]): Source {
    const { method, exits } = this.#calls.get(from)!;
    const name = outputName(from, output, exits);
    // The first output needs no `on()`, unless its name is what tells it from the others.
    const isObvious = method === 'loop' || !name || mainOutputs(from).length === 1;
    const isPlain = !exits && output === 0 && isObvious;
    return listed(isPlain ? rest : [code`.on(${name ?? output})`, ...rest], '');
  }

  #entering({ input }: Connection): Source {
    return input === 0 ? code`` : code`.intoInput(${input})`;
  }

  /** The first call of a chain, with whatever leads into it. */
  #head(node: WorkflowNode): Source {
    const inputs = forwardInputs(node, this.#plan);
    const { method } = this.#calls.get(node)!;
    const from = (connection: Connection, ...rest: Source[]): Source =>
      code`${this.#constants.get(connection.from)}${this.#leaving(connection, ...rest)}`;
    const joined = (sources: Source[]): Source =>
      sources.length === 1 ? sources[0]! : code`${named('join')}(${listed(sources)})`;
    if (inputs.length === 0) return code`${named(method)}(${this.#arguments(node)})`;
    if (method !== 'merge')
      return code`${joined(inputs.map((input) => from(input, this.#entering(input))))}${this.#step(node)}`;
    const byInput: Source[][] = [];
    for (const connection of inputs) (byInput[connection.input] ??= []).push(from(connection));
    return code`${named('merge')}(${this.#arguments(node, byInput.map(joined))})`;
  }

  #step(node: WorkflowNode): Source {
    const { method, exits = [] } = this.#calls.get(node)!;
    const connected = new Set(mainOutputs(node).map(({ output }) => output));
    const open = exits.filter((_, output) => !connected.has(output));
    const body = method === 'loop' ? [this.#body(node)] : [];
    const call = code`.${new Source(method)}(${this.#arguments(node, ...body)})`;
    return open.length > 0 ? code`${call}.leaveOpen(${listed(open)})` : call;
  }

  #body(loop: WorkflowNode): Source {
    const steps = loopLine(loop)!.map((connection, at) => {
      const step = connection.to === loop ? code`` : this.#step(connection.to);
      return at === 0 ? step : this.#leaving(connection, step);
    });
    return code`(batch) => batch${listed(steps, '')}`;
  }

  #arguments(node: WorkflowNode, ...first: unknown[]): Source {
    const call = this.#calls.get(node)!;
    const subNodes = [...(this.#plan.attached.get(node) ?? [])].map(([slot, members]) => {
      const constants = members.map((member) => this.#constants.get(member));
      return [slot, constants.length === 1 && slot !== 'tools' ? constants[0] : constants];
    });
    const settings = { ...(Object.fromEntries(subNodes) as object), ...call.settings, ...settingsOf(node) };
    const own = call.arguments((hint, source) => this.declarations.share(hint, source));
    const all = argumentList([node.name, ...first, ...own, settings]);
    return call.method === 'manual' && all.text === '"Manual Trigger"' ? code`` : all;
  }
}
