import type { Span } from '../../export/location.ts';
import { usesOf } from '../../script/globals.ts';
import { readPython } from '../../script/python/python.ts';
import { syntaxOf, type Script } from '../../script/script.ts';
import { constantOf, keyOf, spanOf, stepsAfter, walk, type Place, type Step } from '../../script/tree.ts';

/** A place where code can reach the network or the host. `does` completes "the code ...". */
export interface WayOut {
  readonly does: string;
  readonly span: Span;
}

const REQUEST = 'makes an HTTP request';
const BUILDS_CODE = 'runs code that it builds from text, which can do anything';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const HARMLESS_MODULES = words(`ajv assert buffer cheerio crypto crypto-js date-fns dayjs events he js-yaml
  jsonwebtoken lodash luxon marked moment moment-timezone path punycode querystring stream string_decoder timers url util
  uuid xml2js yaml zlib zod`);

const HARMLESS_LANGCHAIN =
  /^@?langchain\/(?:core|text_?splitters?|output_parsers|prompts|schema|document$|chains|tools$)/;

const HARMLESS_HELPERS = words(`assertBinaryData binaryToBuffer binaryToString constructExecutionMetaData
  copyInputItems createDeferredPromise detectBinaryEncoding getBinaryDataBuffer getBinaryMetadata getBinaryPath
  getBinaryStream normalizeItems prepareBinaryData returnJsonArray setBinaryDataBuffer`);

const HARMLESS_PROCESS = words('arch env hrtime memoryUsage nextTick platform uptime version versions');

const REQUEST_HELPER = /^(?:httpRequest|requestWithAuthentication|requestOAuth)/;

/** What a use of each global does, given what follows it. */
const GLOBALS = new Map<string, (steps: readonly Step[]) => string | undefined>([
  ...['fetch', 'XMLHttpRequest', 'EventSource', 'axios', '$http', '$httpRequest'].map(
    (name) => [name, () => REQUEST] as const,
  ),
  ['WebSocket', () => 'opens a network connection'],
  ['eval', () => BUILDS_CODE],
  ['Function', ([next]) => (next?.key === 'prototype' ? undefined : BUILDS_CODE)],
  ['require', ([next]) => loads(constantOf(next?.call?.[0]))],
  [
    'process',
    ([next]) => (HARMLESS_PROCESS.has(String(next?.key)) ? undefined : "reaches into the host's process"),
  ],
  ['helpers', usesHelpers],
  ['$helpers', usesHelpers],
  ...['globalThis', 'global', 'window', 'self'].map((name) => [name, throughGlobalObject] as const),
]);

const SUSPECT_WORDS = new RegExp(
  `\\b(?:${[...GLOBALS.keys()].join('|').replaceAll('$', '')}|import|constructor|executeWorkflow|requestWith\\w+|requestOAuth\\d|httpRequest\\w+)\\b|\\\\u(?:00[2-7]|\\{)`,
  'g',
);

const KEYWORD =
  'async|await|case|delete|do|else|extends|get|in|instanceof|new|of|return|set|static|throw|typeof|void|yield';
const WORD_BEFORE = new RegExp(`(?<![\\w$])(?!(?:${KEYWORD}) )[A-Za-z]+ $`);
const WORD_AFTER = /^ (?!(?:in|instanceof|of)\b)[A-Za-z]/;

/** Most code has these words only in comments, beside another word, where no use can stand. It needs no parser. */
function mayReachOut(text: string): boolean {
  for (const { 0: word, index } of text.matchAll(SUSPECT_WORDS)) {
    const end = index + word.length;
    const isProse =
      WORD_AFTER.test(text.slice(end, end + 12)) ||
      WORD_BEFORE.test(text.slice(Math.max(0, index - 20), index));
    if (!isProse) return true;
  }
  return false;
}

/** The first way out of a Code node's sandbox. Code that does not parse cannot run, and has none. */
export function wayOut(script: Script): WayOut | undefined {
  if (script.language === 'python') return readPython(script).reaches[0];
  const tree = mayReachOut(script.text) ? syntaxOf(script).tree : undefined;
  if (!tree) return undefined;

  let found: WayOut | undefined;
  walk(tree, (place) => {
    const does = found ? undefined : whatItDoes(script, place);
    if (does) found = { does, span: spanOf(place.tree) };
    return !found;
  });
  return found;
}

function whatItDoes(script: Script, place: Place): string | undefined {
  const { tree, parent } = place;
  if (tree.type === 'ImportExpression') return loads(constantOf(tree.source));
  if (tree.type === 'Identifier') {
    const judge = GLOBALS.get(tree.name);
    const onlyTested = parent?.tree.type === 'UnaryExpression' && parent.tree.operator === 'typeof';
    const isGlobal = judge && !onlyTested && usesOf(script, tree.name).some((use) => use.tree === tree);
    return isGlobal ? judge(stepsAfter(place)) : undefined;
  }
  // `this` is passed around under other names, so n8n's helpers are known by their keys.
  if (tree.type === 'Property' && parent?.tree.type === 'ObjectPattern') {
    const key = String(keyOf(tree));
    if (REQUEST_HELPER.test(key)) return REQUEST;
    const owner = parent.parent?.tree;
    const ofThis = owner?.type === 'VariableDeclarator' && owner.init?.type === 'ThisExpression';
    return key === 'helpers' && ofThis ? usesHelpers([]) : undefined;
  }
  if (tree.type !== 'MemberExpression') return undefined;
  const key = String(keyOf(tree));
  const steps = stepsAfter(place);
  if (key === 'helpers') {
    const isN8ns = tree.object.type === 'ThisExpression' || /request/i.test(String(steps[0]?.key));
    return isN8ns ? usesHelpers(steps, place) : undefined;
  }
  if (!steps[0]?.call) return undefined;
  if (key === 'executeWorkflow') return 'runs another workflow';
  if (key === 'constructor' && steps[0].call.length > 0) return BUILDS_CODE;
  return REQUEST_HELPER.test(key) ? REQUEST : undefined;
}

function usesHelpers([next]: readonly Step[], helpers?: Place): string | undefined {
  const keys = next ? [next.key] : destructured(helpers);
  if (keys.every((key) => HARMLESS_HELPERS.has(String(key)))) return undefined;
  return keys.some((key) => /request/i.test(String(key)))
    ? REQUEST
    : "uses n8n's helpers, which can make requests and write files";
}

/** The keys that `const { a, b } = value` takes. Any other use could take any key. */
function destructured(value: Place | undefined): (string | number | undefined)[] {
  const owner = value?.parent?.tree;
  if (owner?.type !== 'VariableDeclarator' || owner.id.type !== 'ObjectPattern') return [undefined];
  return owner.id.properties.map((property) => (property.type === 'Property' ? keyOf(property) : undefined));
}

function throughGlobalObject([next, ...rest]: readonly Step[]): string | undefined {
  if (next?.key === undefined) return 'takes a global by a computed name, which can be anything';
  return GLOBALS.get(String(next.key))?.(rest);
}

function loads(module: string | number | undefined): string | undefined {
  if (typeof module !== 'string') return 'loads a module by a computed name, which can be anything';
  const name = module.replace(/^node:/, '').split('/')[0]!;
  if (HARMLESS_MODULES.has(name) || HARMLESS_LANGCHAIN.test(module)) return undefined;
  return `loads the module "${module}", which can reach the network or the host`;
}
