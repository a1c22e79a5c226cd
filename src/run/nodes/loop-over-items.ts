import { BASE } from '../../export/workflow.ts';
import { setting } from '../settings.ts';
import type { Execute, Executors, Item, Loop, Turn } from '../state.ts';

const loopOverItems: Execute = (turn) => {
  const loop = loopOf(turn);
  const batch = loop.items
    .slice(loop.handedOut, loop.handedOut + loop.batchSize)
    .map(({ json }, at): Item => ({
      json,
      pairedItem: { item: loop.handedOut + at, sourceOverwrite: loop.source },
    }));
  loop.handedOut += batch.length;
  loop.done = batch.length === 0;

  const done = loop.done ? [...loop.processed] : [];
  if (turn.node.version < 2) return [batch];
  return turn.node.version < 3 ? [batch, done] : [done, batch];
};

/** The first items to arrive are the ones to loop over. All that arrive later count as results. */
function loopOf(turn: Turn): Loop {
  const { run, node, items, sources } = turn;
  const [source] = sources;
  const batchSize = Number(setting(turn, 'batchSize'));
  let loop = run.loops.get(node.name);
  if (loop && setting(turn, 'options.reset') !== true) {
    loop.round++;
    for (const [item, { json }] of items.entries())
      loop.processed.push({ json, pairedItem: { item, sourceOverwrite: source } });
  } else {
    loop = { items, source, batchSize, processed: [], handedOut: 0, round: 0, done: false };
    run.loops.set(node.name, loop);
  }
  return loop;
}

export default { [`${BASE}splitInBatches`]: loopOverItems } satisfies Executors;
