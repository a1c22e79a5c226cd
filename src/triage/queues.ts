import { shapeOf, type Contract, type Field } from '../builder/contract/contract.ts';
import { cast, js, type Expression } from '../builder/expression.ts';
import { table, type Columns, type Table } from '../builder/nodes/table.ts';
import { UserError } from '../common/user-error.ts';

export interface QueueNames {
  readonly candidates?: string;
  readonly review?: string;
}

/** The columns that both queues start with, and those that each ends with. */
export type Layout = Readonly<Record<'leading' | keyof QueueNames, Columns>>;

export type Queues = Readonly<Record<keyof QueueNames, Table>>;

export function queuesFor(
  contract: Contract,
  { candidates, review }: Required<QueueNames>,
  layout: Layout,
): Queues {
  if (candidates === review) throw new UserError(`both queues are named "${review}": rename one`);
  return {
    candidates: table(candidates, candidateColumns(contract, layout)),
    review: table(review, { ...layout.leading, ...layout.review }),
  };
}

/** n8n finds a Data Table by any part of its name. */
export function checkDataTableNames({ candidates, review }: Queues): void {
  const [shorter = '', longer = ''] = [candidates.name, review.name].sort((a, b) => a.length - b.length);
  if (longer.toLowerCase().includes(shorter.toLowerCase()))
    throw new UserError(
      `"${shorter}" is part of the name "${longer}", so n8n may write to the wrong table: rename one`,
    );
}

/** A column for each field of the record, between those of the source and those of the run. */
function candidateColumns(contract: Contract, { leading, candidates }: Layout): Columns {
  const fields = storedFields(contract);
  const clash = fields.find((field) => Object.hasOwn({ ...leading, ...candidates }, field.name));
  if (clash) {
    const advice =
      clash.name in leading && clash.name !== 'queue_id' ? 'rename it, or list it in `copied`' : 'rename it';
    throw new UserError(
      `the contract's field "${clash.name}" would overwrite the queue's own column: ${advice}`,
    );
  }
  const own = Object.fromEntries(fields.map((field) => [field.name, columnType(field) ?? 'string']));
  return { ...leading, ...own, ...candidates };
}

/** The record's cells. A list or an object is stored as JSON, since no column holds one. */
export function recordCells(
  contract: Contract,
  record: Readonly<Record<string, Expression>>,
): Record<string, Expression> {
  return Object.fromEntries(
    storedFields(contract).map((field) => {
      const value = record[field.name]!;
      const type = columnType(field);
      return [field.name, type ? cast[type](value) : cast.string(js`JSON.stringify(${value})`)];
    }),
  );
}

/** The fields that have columns of their own. */
export function storedFields({ fields }: Contract): Field[] {
  return fields.filter(({ copied }) => !copied);
}

function columnType(field: Field): 'string' | 'number' | 'boolean' | undefined {
  const shape = shapeOf(field);
  return shape === 'string' || shape === 'number' || shape === 'boolean' ? shape : undefined;
}
