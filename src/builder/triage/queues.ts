import { UserError } from '../../workflow/user-error.ts';
import { shapeOf, type Contract, type Field } from '../contract/contract.ts';
import { cast, js, type Expression } from '../expression.ts';
import { table, type Columns, type Table } from '../nodes/table.ts';

const SOURCE_COLUMNS = {
  queue_id: 'string',
  item_id: 'string',
  profile: 'string',
  source_text: 'string',
} as const;
const STATUS_COLUMNS = { status: 'string', attempt_count: 'number' } as const;

const REVIEW_COLUMNS = {
  ...SOURCE_COLUMNS,
  ...STATUS_COLUMNS,
  reason_attempt_1: 'string',
  reason_attempt_2: 'string',
  raw_attempt_1: 'string',
  raw_attempt_2: 'string',
} as const;

export interface QueueNames {
  readonly candidates?: string;
  readonly review?: string;
}

export function queuesFor(
  contract: Contract,
  { candidates = 'AI candidate queue', review = 'AI review queue' }: QueueNames = {},
): { candidates: Table; review: Table<typeof REVIEW_COLUMNS> } {
  const [shorter = '', longer = ''] = [candidates, review].sort((a, b) => a.length - b.length);
  if (longer.toLowerCase().includes(shorter.toLowerCase()))
    throw new UserError(
      `"${shorter}" is part of the name "${longer}", so n8n may write to the wrong table: rename one`,
    );
  return { candidates: candidateQueue(contract, candidates), review: table(review, REVIEW_COLUMNS) };
}

/** A column for each field of the record, between those of the source and those of the run. */
function candidateQueue(contract: Contract, name: string): Table {
  const last = { ...STATUS_COLUMNS, validation_reason: 'string' } as const;
  const fields = storedFields(contract);
  const clash = fields.find((field) => Object.hasOwn({ ...SOURCE_COLUMNS, ...last }, field.name));
  if (clash) {
    const advice = clash.name in SOURCE_COLUMNS ? 'rename it, or list it in `copied`' : 'rename it';
    throw new UserError(
      `the contract's field "${clash.name}" would overwrite the queue's own column: ${advice}`,
    );
  }
  const own = Object.fromEntries(fields.map((field) => [field.name, columnType(field) ?? 'string']));
  return table(name, { ...SOURCE_COLUMNS, ...own, ...last });
}

/** The record's cells. A list or an object is stored as JSON, since no column holds one. */
export function recordCells(
  contract: Contract,
  record: Readonly<Record<string, Expression>>,
): Record<string, Expression> {
  return Object.fromEntries(
    storedFields(contract).map((field) => {
      const value = record[field.name]!;
      return [field.name, columnType(field) ? value : cast.string(js`JSON.stringify(${value})`)];
    }),
  );
}

function storedFields({ fields }: Contract): Field[] {
  return fields.filter(({ copied }) => !copied);
}

function columnType(field: Field): Columns[string] | undefined {
  const shape = shapeOf(field);
  return shape === 'string' || shape === 'number' || shape === 'boolean' ? shape : undefined;
}
