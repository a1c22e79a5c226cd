import { isObject, own, type Json, type JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { linksOf } from '../pairing.ts';
import { asText, group, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { fuzzily, matcher } from './matching.ts';
import { OLDER_MODES } from './older-merge.ts';

type Mode = (turn: Turn, inputs: Ports) => readonly Item[];

const COMBINATIONS: Record<string, Mode> = {
  mergeByPosition: byPosition,
  multiplex: everyPair,
  mergeByFields: byFields,
};

const MODES_OF_2: Record<string, Mode> = {
  append: (_, inputs) => inputs.flat(),
  chooseBranch,
  combine: (turn, inputs) =>
    own(COMBINATIONS, asText(setting(turn, 'combinationMode')))?.(turn, inputs) ?? [],
};

const MODES: Record<string, Mode> = {
  append: (_, inputs) => inputs.flat(),
  chooseBranch,
  combineByPosition: byPosition,
  combineAll: everyPair,
  combineByFields: byFields,
};

const merge: Execute = (turn) => {
  const mode = setting(turn, 'mode');
  const name = mode === 'combine' ? (setting(turn, 'combineBy') ?? mode) : mode;
  const length = Math.min(10, Number(setting(turn, 'numberInputs') ?? 2));
  const inputs = Array.from({ length }, (_, at) => turn.inputs[at] ?? []);
  const { version } = turn.node;
  const work = own(version < 2 ? OLDER_MODES : version < 3 ? MODES_OF_2 : MODES, asText(name));
  // With the mode of another version, the first two send nothing.
  if (version < 3 && !work) return [[]];
  if (!work) throw new NodeError(`this version of Merge has no mode "${asText(name)}"`);
  return [work(turn, inputs)];
};

function chooseBranch(turn: Turn, inputs: Ports): readonly Item[] {
  const output = asText(setting(turn, 'output'));
  if (output === 'empty') return [{ json: {}, pairedItem: inputs.slice(0, 2).flat().flatMap(linksOf) }];
  const number = Number(setting(turn, 'useDataOfInput') ?? output.replace('input', ''));
  const chosen = inputs[number - 1];
  if (!chosen) throw new NodeError(`Input ${number} doesn't exist`);
  return chosen;
}

/** Joins one item of each input into one, under the node's Clash Handling. An input may have none. */
function joiner(turn: Turn, preferredByDefault?: number): (items: (Item | undefined)[]) => Item {
  const { resolveClash = '', mergeMode, overrideEmpty } = group(turn, 'options.clashHandling.values');
  const preferred = resolveClash ? inputNamedIn(asText(resolveClash)) : preferredByDefault;
  const manner = { isDeep: mergeMode !== 'shallowMerge', skipsEmpty: overrideEmpty === true };
  const forFiles = setting(turn, 'joinMode') ? manner : { isDeep: true, skipsEmpty: false };
  const joined = (parts: JsonObject[], how: Manner): JsonObject =>
    [...parts, parts[preferred ?? -1] ?? {}].reduce((a, b) => merged(a, b, how), {});
  return (items) => {
    const parts = items.map((item, at) =>
      resolveClash === 'addSuffix' ? suffixed(item?.json ?? {}, at) : (item?.json ?? {}),
    );
    return {
      json: turn.run.spend(joined(parts, manner)),
      binary: joined(
        items.map((item) => item?.binary ?? {}),
        forFiles,
      ) as Item['binary'],
      pairedItem: items.flatMap((item) => (item ? linksOf(item) : [])),
    };
  };
}

function inputNamedIn(resolveClash: string): number | undefined {
  const number = /^preferInput(\d+)$/.exec(resolveClash)?.[1];
  return number ? Number(number) - 1 : undefined;
}

function suffixed(json: JsonObject, input: number): JsonObject {
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [`${key}_${input + 1}`, value]));
}

interface Manner {
  readonly isDeep: boolean;
  /** Minimize Empty Fields: null and empty text replace nothing. */
  readonly skipsEmpty: boolean;
}

function merged(earlier: JsonObject, later: JsonObject, manner: Manner): JsonObject {
  const fields = new Map(Object.entries(earlier));
  for (const [key, value] of Object.entries(later))
    fields.set(key, mergedValue(fields.get(key), value, manner));
  return Object.fromEntries(fields);
}

/** Lists are merged by position, as objects are by key. */
function mergedValue(earlier: Json | undefined, later: Json | undefined, manner: Manner): Json | undefined {
  if (manner.isDeep && Array.isArray(earlier) && Array.isArray(later))
    return Array.from(
      { length: Math.max(earlier.length, later.length) },
      (_, at) => mergedValue(earlier[at], later[at], manner) as Json,
    );
  if (manner.isDeep && isObject(earlier) && isObject(later)) return merged(earlier, later, manner);
  const isEmpty = later === undefined || (manner.skipsEmpty && (later === null || later === ''));
  return isEmpty && earlier !== undefined ? earlier : later;
}

function byPosition(turn: Turn, inputs: Ports): readonly Item[] {
  const lengths = inputs.map(({ length }) => length);
  if (turn.node.version < 3 && lengths.includes(0)) return inputs.flat();
  const length = setting(turn, 'options.includeUnpaired') ? Math.max(...lengths) : Math.min(...lengths);
  const join = joiner(turn);
  const joined = Array.from({ length }, (_, at) => join(inputs.map((items) => items[at])));
  if (turn.node.version < 3 || !addsSuffix(turn)) return joined;
  // Version 3 keeps the last input's fields under their own names as well.
  return joined.map((item, at) => ({ ...item, json: { ...item.json, ...inputs.at(-1)![at]?.json } }));
}

function addsSuffix(turn: Turn): boolean {
  return setting(turn, 'options.clashHandling.values.resolveClash') === 'addSuffix';
}

function everyPair(turn: Turn, [first = [], second = []]: Ports): Item[] {
  const join = joiner(turn);
  if (setting(turn, 'options.clashHandling.values.resolveClash') === 'preferInput1')
    return second.flatMap((right) => first.map((left) => join([left, right])));
  return first.flatMap((left) => second.map((right) => join([left, right])));
}

function byFields(turn: Turn, [first = [], second = []]: Ports): readonly Item[] {
  const joinMode = setting(turn, 'joinMode');
  const from = setting(turn, 'outputDataFrom') ?? 'both';
  const { pairs, matched, unmatched } = matchesOf(turn, first, second);
  const join = joiner(turn, joinMode === 'enrichInput2' ? 0 : undefined);
  const isSuffixed = addsSuffix(turn) && pairsArePossible(first, second);
  const alone = (side: number): Item[] =>
    unmatched[side]!.map((item) => (isSuffixed ? { ...item, json: suffixed(item.json, side) } : item));
  const side = from === 'both' ? undefined : Number(from === 'input2');

  if (joinMode === 'keepMatches') return side === undefined ? pairs.map(join) : matched[side]!;
  if (joinMode === 'keepEverything') return [...pairs.map(join), ...alone(0), ...alone(1)];
  if (joinMode !== 'keepNonMatches')
    return [...pairs.map(join), ...alone(Number(joinMode === 'enrichInput2'))];
  if (side !== undefined) return unmatched[side]!;
  if (!pairsArePossible(first, second)) return unmatched.flat();
  return unmatched.flatMap((items, at) =>
    items.map((item) => ({ ...item, json: { ...item.json, _source: `input${at + 1}` } })),
  );
}

function pairsArePossible(first: readonly Item[], second: readonly Item[]): boolean {
  return first.length > 0 && second.length > 0;
}

interface Matches {
  readonly pairs: Item[][];
  /** For each of the two inputs. */
  readonly matched: Item[][];
  readonly unmatched: Item[][];
}

function matchesOf(turn: Turn, first: readonly Item[], second: readonly Item[]): Matches {
  const { fuzzyCompare, multipleMatches } = group(turn, 'options');
  const partnersOf = matcher(turn, second, fuzzyCompare ? fuzzily(false) : undefined);
  const pairs = first.flatMap((left) => {
    const found = partnersOf(left);
    return (multipleMatches === 'first' ? found.slice(0, 1) : found).map((right) =>
      turn.run.spend([left, right]),
    );
  });
  const paired = new Set(pairs.flat());
  return {
    pairs,
    matched: [first, second].map((items) => items.filter((item) => paired.has(item))),
    unmatched: [first, second].map((items) => items.filter((item) => !paired.has(item))),
  };
}

/** A query needs an SQL engine, so that mode is answered. */
export default {
  [`${BASE}merge`]: { execute: merge, when: (node) => settingsOf(node).mode !== 'combineBySql' },
} satisfies Executors;
