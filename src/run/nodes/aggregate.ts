import type { Json, JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf, setField } from '../fields.ts';
import { linksOf } from '../pairing.ts';
import { asText, entries, group, setting } from '../settings.ts';
import type { Executors, Item, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { fieldNames, isDotted } from './field-names.ts';

interface Gathered {
  readonly json: JsonObject;
  readonly from: readonly Item[];
}

/** With `needsFields`, a field that no item has is an error. */
export function aggregate(turn: Turn, needsFields = false): Ports {
  const { json, from } =
    setting(turn, 'aggregate') === 'aggregateAllItemData' ? wholeItems(turn) : fields(turn, needsFields);
  const binary = setting(turn, 'options.includeBinaries') ? filesOf(turn, from) : undefined;
  return [[{ json, binary, pairedItem: from.flatMap(linksOf) }]];
}

function wholeItems(turn: Turn): Gathered {
  const [excluded, included] = [fieldNames(turn, 'fieldsToExclude'), fieldNames(turn, 'fieldsToInclude')];
  const isKept = (key: string): boolean =>
    included.length > 0 ? included.includes(key) : !excluded.includes(key);
  const from =
    excluded.length + included.length === 0
      ? turn.items
      : turn.items
          .map((item) => ({
            ...item,
            json: Object.fromEntries(Object.entries(item.json).filter(([key]) => isKept(key))),
          }))
          .filter(({ json }) => Object.keys(json).length > 0);
  return { json: { [asText(setting(turn, 'destinationFieldName'))]: from.map(({ json }) => json) }, from };
}

function fields(turn: Turn, needsFields: boolean): Gathered {
  const wanted = entries(turn, 'fieldsToAggregate.fieldToAggregate');
  if (wanted.length === 0) throw new NodeError('No fields specified');
  const labels = wanted.map((entry) => (entry.renameField ? entry.outputFieldName : entry.fieldToAggregate));
  const repeated = labels.find((label, at) => labels.indexOf(label) < at);
  if (repeated !== undefined)
    throw new NodeError(`The '${asText(repeated)}' output field is used more than once`);

  const { mergeLists, keepMissing } = group(turn, 'options');
  const dotted = isDotted(turn);
  const json: JsonObject = {};
  for (const { fieldToAggregate, outputFieldName } of wanted) {
    const name = asText(fieldToAggregate);
    const read = turn.items.map((item) => fieldOf(item.json, name, dotted));
    if (needsFields && !keepMissing && read.every((value) => value === undefined))
      throw new NodeError(`Couldn't find the field '${name}' in the input data`);
    if (name === '') continue;
    const found = read.map((value) => value ?? null);
    const values = keepMissing
      ? found
      : withoutNulls(found).map((value) => (Array.isArray(value) ? withoutNulls(value) : value));
    const destination = asText(outputFieldName || (dotted ? name.split('.').at(-1) : name));
    setField(json, destination, turn.run.spend(mergeLists ? values.flat() : values), dotted);
  }
  return { json, from: turn.items };
}

const withoutNulls = (values: Json[]): Json[] => values.filter((value) => value !== null);

/** A name that is taken gets a number. */
function filesOf(turn: Turn, items: readonly Item[]): Item['binary'] {
  const keepsAll = !setting(turn, 'options.keepOnlyUnique');
  const kinds = new Set<string>();
  const files = new Map<string, JsonObject>();
  const numbers = new Map<string, number>();
  for (const [name, file] of items.flatMap(({ binary }) => Object.entries(binary ?? {}))) {
    const kind = JSON.stringify([file.mimeType, file.fileType, file.fileSize, file.fileExtension]);
    if (kinds.has(kind) && !keepsAll) continue;
    kinds.add(kind);
    let free = name;
    while (files.has(free)) free = `${name}_${numbers.set(name, (numbers.get(name) ?? 0) + 1).get(name)}`;
    files.set(free, file);
  }
  return files.size > 0 ? Object.fromEntries(files) : undefined;
}

export default { [`${BASE}aggregate`]: aggregate } satisfies Executors;
