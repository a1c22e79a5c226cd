import { withReferencesRenamed } from '../../../src/compare/references.ts';
import { placesIn } from './mutations.ts';

/** Renames nodes as n8n's editor does: in connections, pinned data, expressions and code as well. */
export function renamed(text: string, names: ReadonlyMap<string, string>) {
  const json = JSON.parse(text);
  const newName = (name: string) => names.get(name) ?? name;
  const rekeyed = (object = {}) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [newName(name), value]));
  for (const node of json.nodes) {
    node.name = newName(node.name);
    for (const [holder, key] of placesIn(node.parameters ?? {})) {
      if (typeof holder[key] === 'string')
        holder[key] = withReferencesRenamed(holder[key], (name) => names.get(name));
    }
  }
  for (const [holder, key] of placesIn(json.connections))
    if (key === 'node') holder.node = newName(holder.node as string);
  return { ...json, connections: rekeyed(json.connections), pinData: rekeyed(json.pinData ?? {}) };
}

export const namesIn = (text: string): string[] => [
  ...new Set<string>(JSON.parse(text).nodes.map(({ name }) => name)),
];
