// The modes of Merge 1.
import { fieldOf } from '../fields.ts';
import { linksOf } from '../pairing.ts';
import { asText, setting } from '../settings.ts';
import type { Item, Ports, Turn } from '../state.ts';

type Mode = (turn: Turn, inputs: Ports) => readonly Item[];

function joined({ run }: Turn, a: Item, b: Item): Item {
  return { json: run.spend({ ...a.json, ...b.json }), pairedItem: [a, b].flatMap(linksOf) };
}

function mergeByIndex(turn: Turn, [first = [], second = []]: Ports): Item[] {
  const join = setting(turn, 'join');
  const length =
    join === 'left' ? first.length : (join === 'inner' ? Math.min : Math.max)(first.length, second.length);
  return Array.from({ length }, (_, at) => {
    const [a, b] = [first[at], second[at]];
    if (!a || !b) return (a ?? b)!;
    return { ...joined(turn, a, b), binary: (a.binary ?? b.binary) && { ...a.binary, ...b.binary } };
  });
}

/** Keys are compared as text. Of several items with one key, the last counts. */
function partnerFinder(turn: Turn, second: readonly Item[]): (item: Item) => Item | undefined {
  const [left, right] = ['propertyName1', 'propertyName2'].map((path) => asText(setting(turn, path)));
  const keyed = second.map((item) => [fieldOf(item.json, right!), item] as const).filter(([key]) => key);
  const byKey = new Map(keyed.map(([key, item]) => [String(key as string), item]));
  return ({ json }) => {
    const key = fieldOf(json, left!);
    return typeof key === 'string' || typeof key === 'number' ? byKey.get(`${key}`) : undefined;
  };
}

const byPresence =
  (keepsMatches: boolean): Mode =>
  (turn, [first = [], second = []]) => {
    const partnerOf = partnerFinder(turn, second);
    return first.filter((item) => (partnerOf(item) !== undefined) === keepsMatches);
  };

function mergeByKey(turn: Turn, [first = [], second = []]: Ports): Item[] {
  const partnerOf = partnerFinder(turn, second);
  const [left, right, overwrite] = ['propertyName1', 'propertyName2', 'overwrite'].map((path) =>
    asText(setting(turn, path)),
  );
  const hasKey = ({ json }: Item): boolean => {
    const key = fieldOf(json, left!);
    return key === null || typeof key === 'string' || typeof key === 'number';
  };
  return first.filter(hasKey).map((item) => {
    const isOpen = (key: string): boolean =>
      overwrite === 'always' ||
      (overwrite === 'blank' ? (item.json[key] ?? '') === '' : !Object.hasOwn(item.json, key));
    const taken = Object.entries(partnerOf(item)?.json ?? {}).filter(([key]) => key !== right && isOpen(key));
    return { ...item, json: turn.run.spend({ ...item.json, ...Object.fromEntries(taken) }) };
  });
}

export const OLDER_MODES: Record<string, Mode> = {
  append: (_, inputs) => inputs.flat(),
  keepKeyMatches: byPresence(true),
  removeKeyMatches: byPresence(false),
  mergeByIndex,
  mergeByKey,
  multiplex: (turn, [first = [], second = []]) => first.flatMap((a) => second.map((b) => joined(turn, a, b))),
  passThrough: (turn, inputs) => inputs[setting(turn, 'output') === 'input1' ? 0 : 1]!,
  wait: (_, [first = []]) => [{ json: {}, pairedItem: first.flatMap(linksOf) }],
};
