import { add, type Chain } from '../../builder/chain.ts';
import { js } from '../../builder/expression.ts';
import { markOwn } from '../../builder/guard/deferred.ts';
import { is } from '../../builder/nodes/conditions.ts';
import {
  clearRowNode,
  readRowsNode,
  sheetsLogin,
  upsertRowNode,
  type Sheet,
} from '../../builder/nodes/sheets.ts';
import type { Table } from '../../builder/nodes/table.ts';
import { checkKeys } from '../../builder/options.ts';
import { join } from '../../builder/starts.ts';
import { UserError } from '../../common/user-error.ts';
import { GO_ON, type RowCall, type Store } from './store.ts';

export interface SheetsOptions {
  /** The spreadsheet's id or address. Each queue is a sheet of it. */
  readonly document: string;
  /** The name of a Google Sheets OAuth2 credential in n8n. */
  readonly credential?: string;
  /** The pause before each item. The default keeps within Google's 60 reads a minute for a user. */
  readonly secondsPerItem?: number;
}

/** Keeps the queues in two sheets. Cells are written raw, so no text becomes a formula. */
export function googleSheets(options: SheetsOptions): Store {
  checkKeys(options ?? {}, ['document', 'credential', 'secondsPerItem'], 'googleSheets() has no option');
  if (!options?.document)
    throw new UserError("googleSheets() needs `document`, the spreadsheet's id or address");
  const { document, credential, secondsPerItem = 15 } = options;
  const sheetOf = ({ name }: Table): Sheet => ({ document, name });
  const settings = { ...sheetsLogin(credential), retryOnFail: true, maxTries: 5, waitBetweenTries: 5000 };
  const find = (chain: Chain, { name, table, id }: RowCall): Chain =>
    add(chain, name, readRowsNode(sheetOf(table), { column: 'item_id', value: id }), {
      ...settings,
      ...GO_ON,
    });
  const store: Store = {
    find,
    write: (chain, { name, table, row }) =>
      add(chain, name, upsertRowNode(sheetOf(table), 'item_id', row), settings),
    remove(chain, call) {
      const { name, table } = call;
      const row = js`$json.row_number`;
      const found = find(chain, { ...call, name: `${name}: Find` }).if(
        `${name}: Found?`,
        is.number.exists(row),
      );
      const clear = clearRowNode(sheetOf(table), row);
      return join(add(found.on('true'), name, clear, { ...settings, ...GO_ON }), found.on('false'));
    },
    list: (chain, { name, table }) => add(chain, name, readRowsNode(sheetOf(table)), settings),
    setup: (tables) =>
      tables
        .map(
          ({ name, columns }) =>
            `Add a sheet named \`${name}\`, with these headings in row 1:\n\n\`${Object.keys(columns).join(', ')}\``,
        )
        .join('\n\n'),
    secondsPerItem,
  };
  markOwn(store);
  return store;
}
