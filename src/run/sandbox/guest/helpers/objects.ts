import { stringify } from '../wall.ts';
import { demand, emptiness, givingNothing, hasFields, type Fields, type Helpers } from './kinds.ts';

const hasNoKeys = (object: object): boolean => Object.keys(object).length === 0;

export const isBlank = (value: unknown): boolean =>
  value == null || value === '' || (hasFields(value) && hasNoKeys(value));

/** What `compact()` keeps. */
export const isWorthKeeping = (value: unknown): boolean => !isBlank(value) && value !== 'nil';

/** At every depth. A list inside becomes an object, as in n8n. */
export function compacted(value: unknown): unknown {
  if (!hasFields(value)) return value;
  const kept = Object.entries(value).filter(([, inner]) => isWorthKeeping(inner));
  return Object.fromEntries(kept.map(([key, inner]) => [key, compacted(inner)]));
}

const byContent =
  (keepsMatches: boolean) =>
  (object: Fields, part: unknown): Fields => {
    demand(typeof part === 'string' && part !== '', 'give the text that the fields should contain');
    const matches = (value: unknown): boolean => typeof value === 'string' && value.includes(part);
    return Object.fromEntries(Object.entries(object).filter(([, value]) => matches(value) === keepsMatches));
  };

/** As a form is encoded, which differs from `encodeURIComponent` in the space and five signs. */
const formEncoded = (value: unknown): string =>
  encodeURIComponent(String(value)).replace(/%20|[!'()~]/g, (sign) =>
    sign === '%20' ? '+' : `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** What lists have too. */
export const CONTAINERS: Helpers = {
  ...emptiness(hasNoKeys),
  ...givingNothing('toInt', 'toFloat', 'toBoolean', 'toDateTime'),
  toJsonString: (value: object) => stringify(value),
};

export const OBJECTS: Helpers = {
  ...CONTAINERS,
  keys: Object.keys,
  values: Object.values,
  hasField: (object: Fields, name: string) => name in object,
  removeField: (object: Fields, name: string) =>
    Object.fromEntries(Object.entries(object).filter(([key]) => key !== `${name}`)),
  keepFieldsContaining: byContent(true),
  removeFieldsContaining: byContent(false),
  compact: compacted,
  urlEncode: (object: Fields) =>
    Object.entries(object)
      .map((pair) => pair.map(formEncoded).join('='))
      .join('&'),
};
