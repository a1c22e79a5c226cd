/** A read of an item's fields, as far as its text shows it. */
export interface Glimpse {
  /** Undefined for the node's own input. */
  readonly nodeName: string | undefined;
  /** The keys after `.json`. The last may be a method. */
  readonly fields: readonly string[];
}

const QUOTED = String.raw`(?:'[^'\\\n]{0,200}'|"[^"\\\n]{0,200}")`;
const ONE_ITEM = String.raw`\??\.(?:item|first\(\)|last\(\))\??\.json`;
const PLAIN_START = String.raw`json|input${ONE_ITEM}|\((${QUOTED})\)${ONE_ITEM}|node\[(${QUOTED})\]\.json`;
const KEYS = String.raw`(?:\??\.\w+|\[(?:\d+|${QUOTED})\]){0,20}`;
const OTHER_START = String.raw`json|input|node|item|data|\s*\(`;
const READ = new RegExp(String.raw`\$(?:(?:${PLAIN_START})\b(${KEYS})|${OTHER_START})`, 'g');
const KEY = /\w+|'[^']*'|"[^"]*"/g;

const unquoted = (text: string): string => (/^['"]/.test(text) ? text.slice(1, -1) : text);

/**
 * What a script reads through n8n's `$` names, found without a parser. Text in a comment counts too.
 * Undefined if one of the reads is not a plain path, and so could be of anything.
 */
export function glanceAt(source: string): Glimpse[] | undefined {
  const glimpses: Glimpse[] = [];
  READ.lastIndex = 0;
  for (let match = READ.exec(source); match; match = READ.exec(source)) {
    const [, called, indexed, keys] = match;
    if (keys === undefined) return undefined;
    const name = called ?? indexed;
    glimpses.push({ nodeName: name && unquoted(name), fields: keys.match(KEY)?.map(unquoted) ?? [] });
  }
  return glimpses;
}
