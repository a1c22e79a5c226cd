import { lookUp } from './catalog/catalog.ts';
import { outputsOf } from './catalog/ports.ts';
import type { JsonObject } from './json.ts';
import { BASE, LANGCHAIN, toWorkflow } from './workflow.ts';

/** A small workflow in few words, for the examples of a rule and for tests. */
export interface Sketch {
  /** By name. A built-in type needs no package, a missing `typeVersion` is the newest, and a string is a type. */
  readonly nodes: Readonly<Record<string, string | (JsonObject & { type: string })>>;
  /** Routes such as `Ask > Valid? > Save`. `Valid?:1 > Retry` leaves by output 1, and `A > 1:Merge` enters by input 1. */
  readonly routes?: readonly string[];
  /** Other keys of the export, such as `active` or `pinData`. */
  readonly rest?: JsonObject;
}

/** Writes a sketch out as an export. */
export function fromSketch({ nodes: sketched, routes = [], rest }: Sketch): JsonObject {
  const nodes = Object.entries(sketched).map(([name, node], index) => {
    const { type: short, ...settings } = typeof node === 'string' ? { type: node } : node;
    const type = [BASE + short, LANGCHAIN + short].find((full) => lookUp(full)) ?? short;
    return {
      name,
      type,
      typeVersion: lookUp(type)?.version ?? 1,
      position: [index * 224, 0],
      parameters: {},
      ...settings,
    };
  });
  const { byName } = toWorkflow({ nodes });

  const connections = new Map<string, Record<string, JsonObject[][]>>();
  for (const route of routes) {
    const stops = route.split(' > ').map((stop) => /^(?:(\d+):)?(.*?)(?::(\d+))?$/s.exec(stop)!);
    stops.slice(1).forEach(([, input = 0, to], at) => {
      const [, , from = '', output = 0] = stops[at]!;
      const source = byName.get(from);
      const kind = (source && outputsOf(source).ports[0]?.kind) ?? 'main';
      if (!connections.has(from)) connections.set(from, {});
      const slots = (connections.get(from)![kind] ??= []);
      while (slots.length <= Number(output)) slots.push([]);
      slots[Number(output)]!.push({ node: to, type: kind, index: Number(input) });
    });
  }
  return { nodes, connections: Object.fromEntries(connections), ...rest };
}
