// The node that was split up into Aggregate, Limit, Remove Duplicates, Sort, Split Out and Summarize.
import { BASE } from '../../export/workflow.ts';
import { fieldOf } from '../fields.ts';
import { names, setting } from '../settings.ts';
import type { Executors, Ports, Turn } from '../state.ts';
import { modelled, NodeError } from '../stops.ts';
import { aggregate } from './aggregate.ts';
import { isDotted } from './field-names.ts';
import { limit } from './limit.ts';
import { withinInput } from './remove-duplicates.ts';
import { sort } from './sort.ts';
import { splitOut } from './split-out.ts';
import { summarize } from './summarize.ts';

/** The older versions refuse what the newer ones pass over. */
function splitOutItems(turn: Turn): Ports {
  const { version } = turn.node;
  for (const [index, { json }] of version < 2.2 ? turn.items.entries() : []) {
    for (const name of names(turn, 'fieldToSplitOut', index)) {
      const value = fieldOf(json, name, isDotted(turn));
      if (value === undefined ? version < 2.1 : typeof value !== 'object' || value === null)
        throw new NodeError(`the field '${name}' is missing, or is no list or object`);
    }
  }
  return splitOut(turn);
}

function aggregateItems(turn: Turn): Ports {
  const outputs = aggregate(turn, turn.node.version < 2.1);
  const isUnlinked = turn.node.version < 2 && setting(turn, 'aggregate') === 'aggregateAllItemData';
  return isUnlinked ? outputs.map((items) => items.map(({ json }) => ({ json }))) : outputs;
}

function summarizeItems(turn: Turn): Ports {
  const { version } = turn.node;
  return summarize(turn, {
    needsFields: version < 2.1,
    splitsByText: false,
    groupsAsKeys: true,
    comparesNumbers: version < 3,
    keepsNames: version < 2,
  });
}

const OPERATIONS: Record<string, (turn: Turn) => Ports> = {
  aggregateItems,
  concatenateItems: aggregateItems,
  limit,
  removeDuplicates: (turn) => withinInput(turn, turn.node.version > 3),
  sort,
  splitOutItems,
  summarize: summarizeItems,
};

export default {
  [`${BASE}itemLists`]: (turn) => modelled(OPERATIONS, setting(turn, 'operation'), 'the operation')(turn),
} satisfies Executors;
