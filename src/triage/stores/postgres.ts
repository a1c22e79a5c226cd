import { add, type Chain } from '../../builder/chain.ts';
import type { Value } from '../../builder/expression.ts';
import { markOwn } from '../../builder/guard/deferred.ts';
import { postgresLogin, queryNode } from '../../builder/nodes/postgres.ts';
import type { Table } from '../../builder/nodes/table.ts';
import { checkKeys } from '../../builder/options.ts';
import { UserError } from '../../common/user-error.ts';
import type { Store } from './store.ts';

export interface PostgresOptions {
  /** The name of a Postgres credential in n8n. */
  readonly credential?: string;
}

const SQL_TYPES = { string: 'text', number: 'double precision', boolean: 'boolean', date: 'timestamptz' };

/** Keeps the queues in two Postgres tables. Every value is a query parameter, and `item_id` is the primary key. */
export function postgres(options: PostgresOptions = {}): Store {
  checkKeys(options, ['credential'], 'postgres() has no option');
  const run = (chain: Chain, name: string, query: string, values: readonly Value[] = []): Chain =>
    add(chain, name, queryNode(query, values), postgresLogin(options.credential));
  const store: Store = {
    find: (chain, { name, table, id }) =>
      run(chain, name, `SELECT * FROM ${nameOf(table)} WHERE item_id = $1`, [id]),
    write: (chain, { name, table, row }) =>
      run(chain, name, upsert(table, Object.keys(row)), Object.values(row)),
    remove: (chain, { name, table, id }) =>
      run(chain, name, `DELETE FROM ${nameOf(table)} WHERE item_id = $1`, [id]),
    update(chain, { name, table, where, row }) {
      const changes = equalities(Object.keys(row), 1);
      const tests = equalities(Object.keys(where), changes.length + 1);
      const query = `UPDATE ${nameOf(table)} SET ${changes.join(', ')}\nWHERE ${tests.join(' AND ')}\nRETURNING *`;
      return run(chain, name, query, [...Object.values(row), ...Object.values(where)]);
    },
    list(chain, { name, table }) {
      const columns = ['item_id', 'status', 'reason_code', 'reason'].filter(
        (column) => column in table.columns,
      );
      return run(chain, name, `SELECT ${columns.join(', ')} FROM ${nameOf(table)}`);
    },
    tableName: (name) => name.toLowerCase().replaceAll(' ', '_'),
    setup: (tables) => `Run this in Postgres:\n\n\`\`\`sql\n${tables.map(createTable).join('\n')}\n\`\`\``,
  };
  markOwn(store);
  return store;
}

/** In quotes, since a field can be named `order` or `from`. */
function quoted(name: string): string {
  if (/^[A-Za-z_]\w{0,62}$/.test(name)) return `"${name}"`;
  throw new UserError(
    `"${name}" cannot be a name in Postgres here: use at most 63 letters, digits and underscores, and start with no digit`,
  );
}

function nameOf({ name }: Table): string {
  return name.split('.').map(quoted).join('.');
}

function equalities(columns: readonly string[], first: number): string[] {
  return columns.map((column, at) => `${quoted(column)} = $${first + at}`);
}

function upsert(table: Table, columns: readonly string[]): string {
  const names = columns.map(quoted);
  return `INSERT INTO ${nameOf(table)} (${names.join(', ')})
VALUES (${names.map((_, at) => `$${at + 1}`).join(', ')})
ON CONFLICT (item_id) DO UPDATE SET
${names.map((name) => `  ${name} = EXCLUDED.${name}`).join(',\n')}`;
}

function createTable(table: Table): string {
  const columns = Object.entries(table.columns).map(
    ([name, type]) => `  ${quoted(name)} ${SQL_TYPES[type]},\n`,
  );
  return `CREATE TABLE ${nameOf(table)} (\n${columns.join('')}  PRIMARY KEY (item_id)\n);`;
}
