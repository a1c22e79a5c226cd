const MOST_NAMED = 4;

/** `"A", "B" and "C"`, with a count in place of the end of a long list. */
export function quoted(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMED).map((name) => `"${name}"`);
  const last = names.length > MOST_NAMED ? `${names.length - MOST_NAMED} more` : shown.pop()!;
  return shown.length > 0 ? `${shown.join(', ')} and ${last}` : last;
}
