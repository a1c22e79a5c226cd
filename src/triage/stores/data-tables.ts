import type { Store } from './store.ts';

/** n8n's own tables, which `push` creates. */
export const DATA_TABLES: Store = {
  // With no unique key an id can have two rows, and the one that a person decided on must be found.
  find: (chain, { name, table, id, undecided }) =>
    chain.rows(name, table, { operation: 'get', where: { item_id: id, status: { not: undecided } } }),
  write: (chain, { name, table, id, row }) =>
    chain.upsert(name, table, { where: { item_id: id }, row: () => row }),
  remove: (chain, { name, table, id }) =>
    chain.rows(name, table, { operation: 'deleteRows', where: { item_id: id } }),
  update: (chain, { name, table, where, row }) => chain.update(name, table, { where, row: () => row }),
  list: (chain, { name, table }) =>
    chain.rows(name, table, { operation: 'get', where: { item_id: { not: '' } } }),
};
