// The calls that the workflow makes on its queues, with what every store needs around them.
import { add, Chain } from '../../builder/chain.ts';
import { cast, fieldAt, js, type Expression } from '../../builder/expression.ts';
import { withDefaults } from '../../builder/flow.ts';
import { rethrowingRefusals } from '../../builder/guard/deferred.ts';
import { allOf, is } from '../../builder/nodes/conditions.ts';
import { noOpNode } from '../../builder/nodes/plain.ts';
import type { Table } from '../../builder/nodes/table.ts';
import { checkKeys } from '../../builder/options.ts';
import { join } from '../../builder/starts.ts';
import { UserError } from '../../common/user-error.ts';
import { GO_ON, type Cells, type QueueCall, type Store } from './store.ts';

export type QueueName = QueueCall['queue'];

export interface StoredQueues extends Readonly<Record<QueueName, Table>> {
  readonly store: Store;
}

const NEEDED = ['find', 'write', 'remove'] as const;

export function checkStore(store: Store, hasDigest: boolean): void {
  const missing = [...NEEDED, ...(hasDigest ? (['list'] as const) : [])].find(
    (key) => typeof store?.[key] !== 'function',
  );
  if (missing)
    throw new UserError(
      `triage()'s \`queues\` has no function \`${missing}\`: give postgres(), googleSheets(), or { find, write, remove, list } of your own`,
    );
  checkKeys(
    store,
    [...NEEDED, 'list', 'update', 'tableName', 'setup', 'secondsPerItem'],
    "triage()'s `queues` has no key",
  );
}

export function rowAt(node: string, { columns }: Table): Cells {
  return Object.fromEntries(Object.keys(columns).map((column) => [column, fieldAt(node, column)]));
}

type Operations = Required<Pick<Store, 'find' | 'write' | 'remove' | 'list' | 'update'>>;
type Arguments<Key extends keyof Operations> = Omit<Parameters<Operations[Key]>[1], 'table'>;

/** Runs an operation once, and goes on with an item even if it gives none. */
export function onQueue<Key extends keyof Operations>(
  chain: Chain,
  queues: StoredQueues,
  key: Key,
  call: Arguments<Key>,
): Chain {
  const operation = queues.store[key] as Operations['list'] | undefined;
  if (!operation) return findAndWrite(chain, queues, call as Arguments<'update'>);
  const added = rethrowingRefusals(() => operation(chain, { ...call, table: queues[call.queue] }));
  if (!(added instanceof Chain) || added === chain)
    throw new UserError(`triage()'s \`queues.${key}\` must add a node, and return the chain`);
  return new Chain(withDefaults(added, { ...GO_ON, executeOnce: true }));
}

/** `find`, and the name of the node at which later ones can read the row. */
export function findRow(chain: Chain, queues: StoredQueues, call: Arguments<'find'>): [Chain, string] {
  const found = onQueue(chain, queues, 'find', call);
  if (found.ends.length === 1) return [found, found.ends[0]!.from];
  const name = `${call.name}: Row`;
  return [add(found, name, noOpNode()), name];
}

function findAndWrite(
  chain: Chain,
  queues: StoredQueues,
  { name, queue, where, row }: Arguments<'update'>,
): Chain {
  const id = where.item_id as Expression<string>;
  const [found, from] = findRow(chain, queues, { name: `${name}: Find`, queue, id, undecided: [] });
  const tests = Object.entries(where).map(([column, value]) =>
    is.string.equals(js`String(${fieldAt(from, column)})`, value),
  );
  const fork = found.if(`${name}: Matches?`, allOf(...tests), { executeOnce: true });
  const whole = { ...rowAt(from, queues[queue]), ...row };
  const asText = Object.entries(whole).map(([column, value]) => [column, cast.string(value)]);
  const written = onQueue(fork.on('true'), queues, 'write', {
    name: `${name}: Write`,
    queue,
    id,
    row: whole,
  });
  const changed = written.set(`${name}: Changed`, Object.fromEntries(asText), { executeOnce: true });
  return add(join(changed, fork.on('false').set(`${name}: No Row`, {})), name, noOpNode());
}
