import { COST } from './meter.ts';
import type { Item, Link, Ports, Run, Source, Task } from './state.ts';
import { NodeError } from './stops.ts';

export function linksOf({ pairedItem }: Item): Link[] {
  if (pairedItem == null) return [];
  const links = (Array.isArray(pairedItem) ? pairedItem : [pairedItem]) as (Link | number)[];
  return links.map((link) => (typeof link === 'number' ? { item: link } : link));
}

/** Each input item linked to itself, so that a node which passes it on keeps the link. */
export function linkedInputs(inputs: Ports): Ports {
  return inputs.map((items, input) =>
    items.map(({ json, binary }, item) => ({
      json,
      binary,
      pairedItem: input > 0 ? { item, input } : { item },
    })),
  );
}

/** Adds the links that n8n infers: from a single item, to a single item, or between lists of one length. */
export function withInferredLinks(outputs: Ports, inputs: Ports): Ports {
  if (inputs.length !== 1) return outputs;
  const received = inputs[0]!.length;
  const sent = outputs.length === 1 ? outputs[0]!.length : undefined;
  if (received !== 1 && sent !== 1 && sent !== received) return outputs;
  return outputs.map((items) =>
    items.map((item, at) =>
      item.pairedItem === undefined
        ? { json: item.json, binary: item.binary, pairedItem: { item: received === 1 ? 0 : at } }
        : item,
    ),
  );
}

/** The item of an earlier node that an item descends from: n8n's `$('Node').item`. None if it came another way. */
export function ancestorOf(run: Run, item: Item, sources: Task['sources'], wanted: string): Item | undefined {
  const found = new Set<Item>();
  let unlinked: string | undefined;
  const trail = new Map<Item, Task['sources']>([[item, sources]]);
  for (const [child, from] of trail) {
    for (const link of linksOf(child)) {
      run.meter.charge(COST.visit);
      const source: Source | undefined = link?.sourceOverwrite ?? from[link?.input ?? 0];
      const earlier = source && run.history.get(source.previousNode)?.[source.previousNodeRun];
      const parent = earlier?.outputs[source!.previousNodeOutput]?.[link?.item];
      if (!source || !earlier || !parent) continue;
      if (source.previousNode === wanted) found.add(parent);
      else if (linksOf(parent).length === 0) unlinked ??= source.previousNode;
      else trail.set(parent, earlier.sources);
    }
  }
  const [ancestor] = found;
  if (found.size > 1) throw new NodeError('Multiple matches found');
  if (ancestor || !unlinked) return ancestor;
  throw new NodeError(
    `"${unlinked}" does not say which input item each of its items came from, so the item of "${wanted}" cannot be found`,
  );
}
