// Expressions that use each of n8n's helpers, on seeded random values.
import fc from 'fast-check';
import { code, CONTINUE, flow, set } from './nodes.ts';

const calls = (subject, list) =>
  list
    .trim()
    .split(/\s*[;\n]\s*/)
    .map((call) => `${subject}.${call}`);

const DATE_CALLS = `beginningOf(); beginningOf('months'); endOfMonth(); extract(); extract('hr'); extract('yearDayNumber')
  isBetween('2024-01-01', '2024-06-01'); isBetween('x', '2024-01-01'); isDst(); isInLast(3, 'days'); isWeekend()
  plus(2, 'days'); minus(90, 'mins'); plus({ months: 1 }); minus(5000); format('yyyy-MM-dd HH:mm'); toDateTime()
  diffTo('2024-01-01'); diffTo('2024-01-01', ['months', 'days']); diffTo('2024-01-01', 'ages'); toInt(); isEmpty()`;

export const EXPRESSIONS = {
  text: calls(
    '$json.text',
    `hash(); hash('sha256'); hash('none'); removeMarkdown(); removeTags(); toDate(); toDateTime(); toDateTime('s')
    toDateTime('dd.MM.yyyy')?.isValid; toBoolean(); toNumber(); toFloat(); toInt(); toInt(16); toSentenceCase(); toSnakeCase()
    toTitleCase(); urlEncode(); urlEncode(true); urlDecode(); quote(); quote("'"); replaceSpecialChars(); isDomain()
    isEmail(); isNumeric(); isUrl(); isEmpty(); toJsonString(); extractEmail(); extractDomain(); extractUrl()
    extractUrlPath(); parseJson(); base64Encode(); base64Encode().base64Decode(); sum(); nothing()`,
  ),
  numbers: calls(
    '$json.number',
    `ceil(); floor(); round(1); abs(); isInteger(); isEven(); isOdd(); toBoolean(); toInt(); toFloat(); isEmpty(); format()
    format('de-DE', { style: 'currency', currency: 'EUR' }); toDateTime(); toDateTime('excel'); toDateTime('days')`,
  ),
  lists: calls(
    '$json.list',
    `unique(); removeDuplicates('a'); pluck('a'); pluck('b', 'a'); sum(); min(); max(); average(); compact(); chunk(2)
    smartJoin('a', 'b'); renameKeys('a', 'z'); merge(); merge($json.other); mergeIntoObject($json.other); chunk()
    union($json.other); difference($json.other); intersection($json.other); append(1, [2]); union(1); toInt(); keys()`,
  ),
  objects: calls(
    '$json.object',
    `isEmpty(); hasField('a'); removeField('a'); removeFieldsContaining('x'); keepFieldsContaining('x'); compact()
    urlEncode(); keys(); values(); toJsonString(); first()`,
  ),
  dates: ['$json.date', '$json.date.toDateTime()'].flatMap((subject) => calls(subject, DATE_CALLS)),
  others: [
    ...calls('$json.any', 'isEmpty(); isNotEmpty(); toInt(); toBoolean(); nothing()'),
    ...calls('$json.any?', 'toNumber(); first(); isEmpty()'),
    ...`$ifEmpty($json.any, 'none'); $max(1, $json.number); min(1, 2); $average(1, $json.number); $not($json.any)
    numberList(3, 1); zip(['a', 'b'], $json.list); $jmespath($json, 'list[?a > \`1\`].b'); $jmespath($json.any, 'a')
    $jmespath($json, '[['); $vars.none; $env.HOME; $nothing; $binary; $nodeVersion; $parameter.mode; $thisItemIndex
    $node.Start.runIndex; $('E0').params.mode; $node.E0.parameter.assignments; typeof btoa; typeof URL; Buffer.from('a'); typeof items`.split(
      /\s*[;\n]\s*/,
    ),
  ],
};

export const SCRIPTS = [
  ...['base64', 'hex', 'base64url', 'latin1'].map(
    (encoding) => `Buffer.from($json.text).toString('${encoding}')`,
  ),
  "Buffer.from($json.text, 'base64').toString()",
  "Buffer.concat([Buffer.from($json.text), Buffer.from([33])]).slice(1).toString('utf-8')",
  "[Buffer.byteLength($json.text), Buffer.isBuffer($json.text), Buffer.from($json.text).includes('e')]",
  'JSON.stringify(Buffer.from($json.text))',
  'Buffer.from($json.any).length',
  'atob(btoa($json.text))',
  'new TextDecoder().decode(new TextEncoder().encode($json.text))',
  'await new Promise((done) => { setTimeout(done, 9, "late"); setTimeout(done, 1, "early") })',
  "require('crypto')",
  '[typeof URL, typeof URLSearchParams, typeof structuredClone, typeof $ifEmpty, typeof getWorkflowStaticData]',
  "$jmespath($json, 'object.a')",
  '$env.HOME',
  '$vars.none',
];

const one = fc.constantFrom;
const entry = one(
  1,
  2,
  '1',
  'x',
  '',
  'nil',
  null,
  [],
  [1],
  {},
  { a: 1, b: 'x y' },
  { b: 'x y', a: 1 },
  { a: 2, b: null },
);
const list = fc.oneof(fc.array(entry, { maxLength: 5 }), fc.array(one(1, 2, -3.5), { maxLength: 4 }));

const TEXTS = [
  '',
  '12',
  '-3.5e2',
  '$1,200.50',
  '€7',
  'no',
  '{"a":1}',
  'desk@example.com',
  'www.example.com',
  '04.03.2024',
  'See https://example.com/a/b?c=1#d now',
  'https://example.com/a%20b',
  '# A **bold** [link](x) <b>',
  'crème brûlée. ÜBER-all!',
  'it\'s "so" \\ 😀',
  '2024-03-04',
  '2024-03-04 10:00',
  'Mon, 04 Mar 2024 10:00:00 +0100',
  '1709547630',
];

const values = fc.record({
  number: one(0, 1, -3, 2.55, 1234567.891, 45000),
  list,
  other: list,
  object: fc.dictionary(one('a', 'b', 'c d~'), entry),
  date: fc
    .date({ min: new Date('2023-06-01'), max: new Date('2024-12-31'), noInvalidDate: true })
    .map((date) => date.toJSON()),
  any: fc.oneof(entry, one(0, false, true)),
});

export const itemsFor = (seed) =>
  JSON.parse(
    JSON.stringify(
      fc
        .sample(values, { seed, numRuns: TEXTS.length, unbiased: true })
        .map((json, at) => ({ ...json, text: TEXTS[at] })),
    ),
  );

const eachAlone = (nodes, items) =>
  flow(Object.fromEntries(nodes.map((node, at) => [`E${at}`, node])), {
    items,
    routes: nodes.map((_, at) => `Start > E${at}`),
  });

export const expressionsOn = (sources, items) =>
  eachAlone(
    sources.map((source) => set({ value: `={{ JSON.stringify([${source}]) }}` }, {}, CONTINUE)),
    items,
  );

export const scriptsOn = (sources, items) =>
  eachAlone(
    sources.map((source) =>
      code(`const results = [];
        for (const { json: $json } of items) {
          try { results.push({ value: ${source} }) } catch { results.push({ failed: true }) }
        }
        return results`),
    ),
    items,
  );
