import fc from 'fast-check';
import type { JsonObject } from '../../../src/common/json.ts';

/** The holder and key of every value in some JSON. */
export function placesIn(root): [holder: JsonObject, key: string][] {
  const places: [JsonObject, string][] = Object.keys(root).map((key) => [root, key]);
  for (const [holder, key] of places) {
    const value = holder[key];
    if (typeof value === 'object' && value !== null)
      for (const inner of Object.keys(value)) places.push([value as JsonObject, inner]);
  }
  return places;
}

/** Plain assignment would take `__proto__` for the prototype. */
export function put(holder, key: string, value) {
  if (Array.isArray(holder) && !/^\d+$/.test(key)) return;
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
}

export const AWKWARD_NAMES = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length', 'valueOf'];

const ODD_SCALARS = [null, true, false, 0, -1, 0.5, 2 ** 32, 1e308, -1e308, '', '\uD800', '1e999'];
const ODD_EXPRESSIONS = [
  '=',
  '={{',
  '={{ }}',
  '={{ $json }}',
  "={{ $('Gone').item.json.a }}",
  '{{ $json.a }}',
];
const ODD_HOLDERS = [[], [null], [[]], [{}], ['a'], {}, { __rl: true }, { toString: 1 }, { length: 1e9 }];
const ODD_VALUES = [...ODD_SCALARS, ...ODD_EXPRESSIONS, ...ODD_HOLDERS, ...AWKWARD_NAMES];

const pick = (list, at: number) => list[at % list.length];

const EDITS = {
  replace: (holder, key, choice) => put(holder, key, structuredClone(pick(ODD_VALUES, choice))),
  remove: (holder, key) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
  wrap: (holder, key) => put(holder, key, [holder[key]]),
  repeat: (holder, key) => Array.isArray(holder) && holder.push(structuredClone(holder[key])),
  rekey: (holder, key, choice) => put(holder, pick(AWKWARD_NAMES, choice), structuredClone(holder[key])),
  cut: (holder, key, choice) =>
    typeof holder[key] === 'string' &&
    put(holder, key, holder[key].slice(0, choice % (holder[key].length + 1))),
  // A value from under the same key elsewhere rewires a connection, or gives a node another's type or parameters.
  borrow(holder, key, choice, places) {
    const [other] = pick(
      places.filter(([, name]) => name === key),
      choice,
    );
    put(holder, key, structuredClone(other[key]));
  },
};

const choices = fc.noBias(fc.nat());
const edit = fc.tuple(
  fc.constantFrom('replace', 'replace', 'borrow', ...Object.keys(EDITS)),
  choices,
  choices,
);

/** An export after a few edits to its JSON. */
export function mutationOf(text: string) {
  return fc.array(edit, { minLength: 1, maxLength: 8 }).map((edits) => {
    const json = JSON.parse(text);
    for (const [name, place, choice] of edits) {
      const places = placesIn(json);
      if (places.length > 0) EDITS[name](...pick(places, place), choice, places);
    }
    return JSON.stringify(json);
  });
}
