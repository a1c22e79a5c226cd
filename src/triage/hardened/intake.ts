import { add, Chain } from '../../builder/chain.ts';
import type { Contract } from '../../builder/contract/contract.ts';
import { access, literal, propertyKey } from '../../builder/javascript.ts';
import { fixedItemNode } from '../../builder/nodes/plain.ts';
import { manual } from '../../builder/starts.ts';
import type { Untyped } from '../../builder/types.ts';
import { isObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { SOURCE_COLUMNS } from '../../lesson/tables.ts';
import type { Source } from '../prompts.ts';

/** True if the pattern is found in `source_text`, or in another field of the item. */
export type Signal = RegExp | { readonly field: string; readonly matches: RegExp };

export type Signals<Name extends string = string> = Readonly<Record<Name, Signal>>;

export type Batch = readonly object[] | Chain<Untyped, never>;

/** `problem` says why no model could sort the item, and is empty if one can. */
export type Identified = Source & { signals: Record<string, boolean>; problem: string };

export const IDENTIFY = 'Identify Items';

/** Postgres indexes a key of up to 2,704 bytes, and a character here takes up to three. */
const LONGEST_ID = 800;

export interface Intake {
  readonly contract: Contract;
  readonly idFrom: readonly string[];
  readonly signals: Signals;
  /** The item's other fields that go along, as text. */
  readonly fields: readonly string[];
}

/** One item for each id, with its signals. */
export function identified(batch: Batch, intake: Intake): Chain<Identified> {
  const others = Object.fromEntries(intake.fields.map((name) => [name, 'string'] as const));
  const returns = { ...others, ...SOURCE_COLUMNS, signals: 'object', problem: 'string' } as const;
  return itemsOf(batch).code(IDENTIFY, identifying(intake), { returns });
}

function itemsOf(batch: Batch): Chain {
  if (batch instanceof Chain) return batch;
  if (!Array.isArray(batch) || batch.length === 0)
    throw new UserError("triage()'s `batch` is a list of one or more items, or a chain that gives them");
  if (!batch.some((item) => isObject(item) && 'source_text' in item))
    throw new UserError('no item of the `batch` has a `source_text`, which is the text that the model reads');
  return add(manual(), 'Synthetic Batch', fixedItemNode({ synthetic_batch: batch }));
}

function identifying({ contract, idFrom, signals, fields }: Intake): string {
  if (idFrom.length === 0) throw new UserError("triage()'s `idFrom` must name a field, such as ['item_id']");
  const others = fields.map((name) => `${propertyKey(name)}: textOf(item${access(name)}), `).join('');
  return `// Gives each item a stable id and its signals. Of several items with one id, the last counts.
const ID_FIELDS = [${idFrom.map(literal).join(', ')}];

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const sortKeys = (key, value) =>
  isObject(value) ? Object.fromEntries(Object.keys(value).sort().map((name) => [name, value[name]])) : value;
const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? undefined, sortKeys) ?? '');

// 64-bit FNV-1a, since a Code node has no crypto module by default.
function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const character of text) {
    hash = ((hash ^ BigInt(character.codePointAt(0))) * 0x100000001b3n) & 0xffffffffffffffffn;
  }
  return hash.toString(16);
}

// A fallback is prefixed with its field, so that it cannot be taken for another item's id.
function idOf(item) {
  for (const field of ID_FIELDS) {
    const id = typeof item[field] === 'string' || typeof item[field] === 'number' ? String(item[field]).trim() : '';
    // A database cannot index a key of any length.
    if (id.length > ${LONGEST_ID}) return field + ':digest:' + digest(id);
    if (id) return field === ID_FIELDS[0] ? id : field + ':' + id;
  }
  return 'content:' + digest(textOf(item));
}

function problemOf(item) {
  if (typeof item.source_text !== 'string' || !item.source_text.trim()) return 'the item has no text in source_text';
${profileTests(contract)}  return '';
}

const items = new Map();
for (const entry of $input.all().flatMap(({ json }) => json.synthetic_batch ?? [json])) {
  const item = isObject(entry) ? entry : { source_text: entry };
  const item_id = idOf(item);
  const problem = problemOf(item);
  const signals = {
${Object.entries(signals).map(signalLine).join('')}  };
  // The row of an item with a problem shows all of it.
  const source_text = problem ? textOf(item) : item.source_text;
  items.set(item_id, { item_id, profile: textOf(item.profile), source_text, ${others}signals, problem });
}
return [...items.values()].map((json) => ({ json }));`;
}

/** With a profile that the contract lacks, no reply could ever pass. */
function profileTests({ fields }: Contract): string {
  return fields
    .filter(({ byProfile }) => byProfile)
    .map(({ name, byProfile }) => {
      const profiles = Object.keys(byProfile!).map(literal).join(', ');
      const problem = literal(`the contract lists no ${name} for this profile`);
      return `  if (![${profiles}].includes(item.profile)) return ${problem};\n`;
    })
    .join('');
}

function signalLine([name, signal]: [string, Signal]): string {
  const { field, matches } = signal instanceof RegExp ? { field: 'source_text', matches: signal } : signal;
  if (typeof field !== 'string' || !(matches instanceof RegExp))
    throw new UserError(`the signal "${name}" must be a pattern such as /refund/i, or { field, matches }`);
  return `    ${propertyKey(name)}: ${String(matches)}.test(textOf(item${access(field)})),\n`;
}
