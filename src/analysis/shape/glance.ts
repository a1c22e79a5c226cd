/** A read of an item's fields, as far as its text shows it. Text in a comment counts too. */
export interface Glimpse {
  /** Undefined for the node's own input. */
  readonly nodeName: string | undefined;
  /** The keys after `.json`, without a method that follows them. */
  readonly fields: readonly string[];
}

const QUOTED = String.raw`(?:'[^'\\\n]{0,200}'|"[^"\\\n]{0,200}")`;
const INDEX = String.raw`\[[^[\]]{1,30}\]`;
const ONE_ITEM = String.raw`(?:\??\.(?:item|(?:first|last|itemMatching)\([\w$]{0,30}\)|all\(\)${INDEX})|${INDEX})`;
const OF_NODE = String.raw`(?:items)?\(\s?(${QUOTED})[\d, ]{0,10}\)${ONE_ITEM}|node\[(${QUOTED})\]|node\.(\w{1,200})`;
const START = String.raw`\$(?:json\b|(?:input${ONE_ITEM}|${OF_NODE})\??\.json\b)`;
const KEYS = String.raw`((?:\??\.\w+\b(?!\()|\[(?:\d+|${QUOTED})\]){0,20})`;
const KEY = /\w+|'[^']*'|"[^"]*"/g;

const ANY_READ = new RegExp(String.raw`${START}${KEYS}|\$(?:json|input|node|item|data|\s?\()`, 'g');

/** What an expression reads, found without a parser. Undefined if a read is no plain path, and so could be of anything. */
export function glanceAt(source: string): Glimpse[] | undefined {
  const matches = matchesOf(ANY_READ, source);
  return matches.every((match) => match[4] !== undefined) ? matches.map(toGlimpse) : undefined;
}

const PATH = new RegExp(
  String.raw`(?:${START}|\bitems${INDEX}\.json\b|\bitem\.json\b)${KEYS}( ?(?:\|\||\?|&&))?`,
  'g',
);
const DECLARES_ITEM = /(?:const|let|var) item\b|\(item[,)]|\bitem ?=>/;

/** The plain paths in an expression or in code that no `||`, `??`, `?` or `&&` follows. */
export function pathsIn(source: string): Glimpse[] {
  const paths = matchesOf(PATH, source).filter((match) => match[4] && !match[5]);
  const ownsItem = paths.some(startsAtItem) && DECLARES_ITEM.test(source);
  return (ownsItem ? paths.filter((path) => !startsAtItem(path)) : paths).map(toGlimpse);
}

/** `matchAll` copies its pattern, which costs more than searching a short text does. */
function matchesOf(pattern: RegExp, source: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) matches.push(match);
  return matches;
}

function startsAtItem([text]: RegExpExecArray): boolean {
  return text.startsWith('item.');
}

function toGlimpse([, called, indexed, dotted, keys]: RegExpExecArray): Glimpse {
  const name = called ?? indexed ?? dotted;
  return { nodeName: name && unquoted(name), fields: keys?.match(KEY)?.map(unquoted) ?? [] };
}

function unquoted(text: string): string {
  return /^['"]/.test(text) ? text.slice(1, -1) : text;
}
