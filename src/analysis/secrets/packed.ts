import { isObject, tryParse, type Json } from '../../common/json.ts';

/** A value longer than this is searched once, by itself, and not again for each name that it has. */
const LONGEST_NAMED = 4000;

/**
 * The editor saves a run's data as one `flatted` string: a list in which each text stands apart from its name, and
 * beside a stranger. Read as text, that both hides secrets and suggests false ones. This gives the list with each
 * object's own texts put back. It nests nothing, since the references can form loops.
 */
export function unpackRunData(text: string): Json[] | undefined {
  const list = tryParse(text);
  if (!Array.isArray(list)) return undefined;
  const textAt = (reference: Json | undefined): string | null => {
    const value =
      typeof reference === 'string' && /^\d+$/.test(reference) ? list[Number(reference)] : reference;
    return typeof value === 'string' && value.length <= LONGEST_NAMED ? value : null;
  };
  return list.map((entry) =>
    isObject(entry)
      ? Object.fromEntries(Object.entries(entry).map(([key, value]) => [key, textAt(value)]))
      : entry,
  );
}
