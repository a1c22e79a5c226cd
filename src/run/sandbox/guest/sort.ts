// A comparison such as `a > b ? 1 : -1` or `a > b` contradicts itself, so the order depends on what the engine asks it.
// V8 only ever asks whether a later entry goes before an earlier one.
import { host } from './wall.ts';

type Compare = (a: unknown, b: unknown) => number;
type GoesBefore = (later: unknown, earlier: unknown) => boolean;

/** V8 sorts a shorter list by binary insertion, and merges longer ones. */
const LONG = 64;

// oxlint-disable-next-line typescript/unbound-method -- it is called on a list
const { sort } = Array.prototype;

/** The start of the list is left as it is while it rises, and turned round while it falls. */
function byInsertion(list: unknown[], goesBefore: GoesBefore): unknown[] {
  if (list.length < 2) return list;
  const falls = goesBefore(list[1], list[0]);
  let next = 2;
  while (next < list.length && goesBefore(list[next], list[next - 1]) === falls) next++;
  const sorted = falls ? list.slice(0, next).reverse() : list.slice(0, next);
  for (const entry of list.slice(next)) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (goesBefore(entry, sorted[middle])) high = middle;
      else low = middle + 1;
    }
    sorted.splice(low, 0, entry);
  }
  return sorted;
}

function byPlaces(list: unknown[], goesBefore: GoesBefore): unknown[] {
  const places = sort.call([...list.keys()], (a: number, b: number) =>
    (a > b ? goesBefore(list[a], list[b]) : !goesBefore(list[b], list[a])) ? -1 : 1,
  ) as number[];
  return places.map((at) => list[at]);
}

function sorted(given: ArrayLike<unknown>, compare: Compare): unknown[] {
  const list = Array.from(given).filter((entry) => entry !== undefined);
  let hasGaps = false;
  let moves = false;
  const result = (list.length < LONG ? byInsertion : byPlaces)(list, (later, earlier) => {
    const order = Number(compare(later, earlier));
    hasGaps ||= Number.isNaN(order);
    moves ||= order < 0;
    return order < 0;
  });
  if (hasGaps && moves && list.length >= LONG)
    host.unsupported(`a sort of ${LONG} or more entries, of which some compare as NaN`);
  return result;
}

Array.prototype.sort = function (this: unknown[], compare?: Compare) {
  if (typeof compare !== 'function') return sort.call(this, compare) as unknown[];
  const result = sorted(this, compare);
  for (let at = 0; at < this.length; at++) this[at] = result[at];
  return this;
};

Array.prototype.toSorted = function (this: unknown[], compare?: Compare) {
  return Array.from(this).sort(compare);
};
