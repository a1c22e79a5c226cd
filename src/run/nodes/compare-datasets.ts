import type { JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf, removeField } from '../fields.ts';
import { linksOf } from '../pairing.ts';
import { names, setting } from '../settings.ts';
import type { Executors, Item, Ports, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import { isDotted } from './field-names.ts';
import { fieldsToMatch, fuzzily, matcher, type Equality } from './matching.ts';
import { areEqual } from './ordering.ts';

/** The outputs are: in A only, the same, different, and in B only. */
function compareDatasets(turn: Turn): Ports {
  const { version } = turn.node;
  const [first, second] = [0, 1].map((side) => inputOf(turn, side)) as [Item[], Item[]];
  const fuzzy = setting(turn, version < 2 ? 'options.fuzzyCompare' : 'fuzzyCompare')
    ? fuzzily(version >= 2)
    : undefined;
  const matchesOf = matcher(turn, second, fuzzy);
  const takesAll = setting(turn, 'options.multipleMatches') === 'all';
  const agree = agreement(turn, fuzzy);
  const [alone, same, different]: [Item[], Item[], Item[]] = [[], [], []];
  const matched = new Set<Item>();

  for (const item of first) {
    const matches = turn.run.spend(matchesOf(item).slice(0, takesAll ? undefined : 1));
    if (matches.length === 0) alone.push(item);
    const twin = matches.find((match) => agree(item, match));
    if (twin) same.push(fuzzy && setting(turn, 'resolve') === 'preferInput2' ? twin : item);
    for (const match of matches) {
      matched.add(match);
      if (!agree(item, match)) different.push(resolved(turn, item, match, fuzzy));
    }
  }
  return [alone, same, different, second.filter((item) => !matched.has(item))];
}

function inputOf(turn: Turn, side: number): Item[] {
  const items = (turn.inputs[side] ?? []).filter(({ json }) => Object.keys(json).length > 0);
  if (turn.node.version >= 2.2 || items.length === 0) return items;
  const dotted = isDotted(turn);
  for (const name of fieldsToMatch(turn).map((pair) => pair[side]!))
    if (items.every(({ json }) => fieldOf(json, name, dotted) === undefined))
      throw new NodeError(`Field '${name}' is not present in any of items in 'Input ${'AB'[side]}'`);
  return items;
}

function agreement(turn: Turn, fuzzy: Equality | undefined): (a: Item, b: Item) => boolean {
  const skipped = names(turn, 'options.skipFields');
  if (!isDotted(turn) && skipped.some((name) => name.includes('.')))
    throw new NodeError('Dot notation is disabled, but a field to skip has a dot');
  const compared = (item: Item): JsonObject => {
    const json = { ...item.json };
    for (const name of skipped) removeField(json, name);
    return json;
  };
  return (first, second) => {
    const [a, b] = [compared(first), compared(second)];
    return fuzzy ? Object.keys(a).every((key) => fuzzy(a[key], b[key])) : areEqual(a, b);
  };
}

function resolved(turn: Turn, first: Item, second: Item, fuzzy: Equality | undefined): Item {
  const resolve = setting(turn, 'resolve');
  if (resolve === 'preferInput1') return first;
  if (resolve === 'preferInput2') return second;
  if (resolve !== 'mix') return sideBySide(turn, first, second, fuzzy);
  const [preferred, other] = setting(turn, 'preferWhenMix') === 'input1' ? [first, second] : [second, first];
  const dotted = isDotted(turn);
  // n8n changes the item itself, so that a later match sees the change.
  const json = { ...preferred.json };
  for (const name of names(turn, 'exceptWhenMix'))
    json[name] = dotted ? (fieldOf(other.json, name) ?? null) : other.json[name];
  return Object.assign(preferred, { json });
}

function sideBySide(turn: Turn, first: Item, second: Item, fuzzy: Equality | undefined): Item {
  const { version } = turn.node;
  const [a, b] = [first.json, second.json];
  const skipped = names(turn, 'options.skipFields');
  if (skipped.some((name) => name.includes('.')))
    throw new Unsupported('showing both versions while a nested field is skipped');
  const keys = Object.keys({ ...a, ...b });
  const isSame = (key: string): boolean =>
    ((fuzzy && version >= 2.1) || (key in a && key in b)) && (fuzzy ?? areEqual)(a[key], b[key]);
  const both = (key: string): JsonObject =>
    version < 2
      ? { input1: a[key] || null, input2: b[key] || null }
      : { inputA: a[key] ?? null, inputB: b[key] ?? null };
  const differing = (isSkipped: boolean): JsonObject =>
    Object.fromEntries(
      keys
        .filter((key) => !isSame(key) && skipped.includes(key) === isSkipped)
        .map((key) => [key, both(key)]),
    );
  const ofFirst = (wanted: string[]): JsonObject => Object.fromEntries(wanted.map((key) => [key, a[key]]));
  const json = {
    keys: ofFirst(fieldsToMatch(turn).map(([name]) => name!)),
    same: ofFirst(keys.filter(isSame)),
    different: differing(false),
    ...(Object.keys(differing(true)).length > 0 && { skipped: differing(true) }),
  };
  return { json, pairedItem: [first, second].flatMap(linksOf) };
}

export default { [`${BASE}compareDatasets`]: compareDatasets } satisfies Executors;
