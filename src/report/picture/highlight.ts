import { groupBy } from '../../common/group-by.ts';
import type { Finding } from '../../lint/finding.ts';
import { TONES, type Tone } from '../markup/tone.ts';
import type { Diagram, Link } from './diagram.ts';

/** Something to point out in a picture: a mark on a node, a route, or both. Names are masked, as the diagram's are. */
export interface Highlight {
  readonly tone: Tone;
  /** What a reader sees on pointing at the node. */
  readonly text?: string;
  readonly node?: string | null;
  /** Without an output or an input, any connection between two stops will do. */
  readonly route?: readonly { readonly node: string; readonly output?: number; readonly input?: number }[];
}

export function highlightOf({ severity, message, node, route }: Finding): Highlight {
  return { tone: severity, text: message, node, route };
}

const RANKS = Object.keys(TONES);

export function weakestFirst(a: { tone: Tone }, b: { tone: Tone }): number {
  return RANKS.indexOf(a.tone) - RANKS.indexOf(b.tone);
}

/** Gives the links that a route follows. */
export function routeFinder({ nodes, links }: Diagram): (route: Highlight['route']) => Link[] {
  const between = groupBy(links, ({ from, to }) => JSON.stringify([nodes[from]!.name, nodes[to]!.name]));
  return (route = []) =>
    route.slice(1).flatMap((to, at) => {
      const from = route[at]!;
      const fits = ({ output, input }: Link): boolean =>
        output === (from.output ?? output) && input === (to.input ?? input);
      return between.get(JSON.stringify([from.node, to.node]))?.find(fits) ?? [];
    });
}
