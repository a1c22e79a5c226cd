import type { LooseConnection } from './workflow.ts';

/** A connection by the names of its ends. */
export type Wire = Omit<LooseConnection, 'path'>;

export type ConnectionsJson = Record<
  string,
  Record<string, { node: string; type: string; index: number }[][]>
>;

/** Writes wires as an export's `connections`. */
export function connectionsJson(wires: Iterable<Wire>): ConnectionsJson {
  const bySource = new Map<string, Map<string, ConnectionsJson[string][string]>>();
  for (const { from, to, kind, output, input } of wires) {
    const kinds = bySource.get(from) ?? new Map<string, ConnectionsJson[string][string]>();
    const slots = kinds.get(kind) ?? [];
    while (slots.length <= output) slots.push([]);
    slots[output]!.push({ node: to, type: kind, index: input });
    bySource.set(from, kinds.set(kind, slots));
  }
  return Object.fromEntries([...bySource].map(([from, kinds]) => [from, Object.fromEntries(kinds)]));
}
