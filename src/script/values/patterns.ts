// What a regular expression leaves of a text. "Words" have no quote, bracket or other sign that a program gives a meaning.

/** A class of letters, digits and the signs of names, paths and mail addresses. */
const WORD_CLASS = String.raw`-?(?:[A-Za-z\d]-[A-Za-z\d]-?|\\[dw]-|\\p\{[LN]\w?\}|\\[dw.+/@-]|[\w.@:/+,=%])+-?`;

const WORD_PART = new RegExp(
  String.raw`\[${WORD_CLASS.replace('|', String.raw`|\\s| |`)}\]|\\p\{[LN]\w?\}|\\[dws.+/@-]`,
  'g',
);

/** Whether a pattern has to fit the whole of a text, and fits only words. It may be written as `/pattern/flags`. */
export function fitsOnlyWords(pattern: string): boolean {
  let body = /^\/?\^(.*)\$(?:\/[^m]*)?$/s.exec(pattern)?.[1]?.replace(WORD_PART, 'a');
  if (body === undefined || !/^[\w @:/,=+*?{}()|-]*$/.test(body)) return false;
  for (let outer; (outer = body.replace(/\([^()]*\)/g, '')) !== body;) body = outer;
  // In `^a|b$`, each side has only one of the anchors.
  return !body.includes('|');
}

const ALL_BUT_WORDS = new RegExp(String.raw`^(?:\[\^${WORD_CLASS}\]|\\[DW])[+*]?$`);

/** Whether only a word is left of a text once every match is gone. */
export function matchesAllButWords(pattern: string): boolean {
  return ALL_BUT_WORDS.test(pattern);
}
