import type { Mask } from '../analysis/secrets/mask.ts';
import { groupBy } from '../common/group-by.ts';
import type { LooseConnection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import type { Change, End } from './comparison.ts';
import { currentName, type Matching } from './match.ts';

/** A connection between names, so that those of both files, and those with a missing end, compare alike. */
interface Wire extends Omit<LooseConnection, 'path'> {
  readonly branch?: string;
}

/** One change for each output that leads somewhere else than it did. */
export function rewirings(matching: Matching, mask: Mask): Change[] {
  const before = wiresOf(matching.before, (node) => currentName(node, matching));
  const after = wiresOf(matching.after, ({ name }) => name);
  const connected = new Set([...after].flatMap(([key, wire]) => (before.has(key) ? [] : wire)));
  const disconnected = [...before].flatMap(([key, wire]) => (after.has(key) ? [] : wire));

  const byOutput = groupBy([...connected, ...disconnected], ({ from, kind, output }) =>
    JSON.stringify([from, kind, output]),
  );
  const endOf = ({ to, input }: Wire): End => ({ node: mask(to), input });
  return [...byOutput.values()].map((wires) => {
    const { from, kind, output, branch } = wires[0]!;
    return {
      kind: 'rewired',
      node: mask(from),
      connection: mask(kind),
      output,
      branch: branch && mask(branch),
      connected: wires.filter((wire) => connected.has(wire)).map(endOf),
      disconnected: wires.filter((wire) => !connected.has(wire)).map(endOf),
    };
  });
}

function wiresOf(workflow: Workflow, nameOf: (node: WorkflowNode) => string): Map<string, Wire> {
  const named = (name: string): string => {
    const node = workflow.byName.get(name);
    return node ? nameOf(node) : name;
  };
  const wires: Wire[] = [
    ...workflow.connections.map(({ from, to, kind, output, input }) => ({
      from: nameOf(from),
      to: nameOf(to),
      kind,
      output,
      input,
      branch: outputLabel(from, output),
    })),
    ...workflow.looseConnections.map((loose) => ({ ...loose, from: named(loose.from), to: named(loose.to) })),
  ];
  return new Map(
    wires.map((wire) => [JSON.stringify([wire.from, wire.to, wire.kind, wire.output, wire.input]), wire]),
  );
}
