import type { JsonObject } from '../common/json.ts';
import { connectionsJson } from '../export/connections.ts';
import { toWorkflow } from '../export/workflow.ts';
import { lookUp } from './catalog/catalog.ts';
import { fullType } from './catalog/full-type.ts';
import { outputsOf } from './ports.ts';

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
    const type = fullType(short);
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

  const wires = routes.flatMap((route) => {
    const stops = route.split(' > ').map((stop) => /^(?:(\d+):)?(.*?)(?::(\d+))?$/s.exec(stop)!);
    return stops.slice(1).map(([, input = 0, to = ''], at) => {
      const [, , from = '', output = 0] = stops[at]!;
      const source = byName.get(from);
      const kind = (source && outputsOf(source).ports[0]?.kind) ?? 'main';
      return { from, to, kind, output: Number(output), input: Number(input) };
    });
  });
  return { nodes, connections: connectionsJson(wires), ...rest };
}
