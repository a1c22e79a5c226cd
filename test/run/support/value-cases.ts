// Dates, helpers, shared items and workflow settings, in which n8n differs from what plain JavaScript suggests.
import {
  code,
  codeForEach,
  conditions,
  CONTINUE,
  flow,
  insert,
  node,
  ONE,
  set,
  table,
  when,
} from './nodes.ts';

const withSettings = (workflow, settings) => ({
  ...workflow,
  settings: { ...workflow.settings, ...settings },
});
const inTokyo = (workflow) => withSettings(workflow, { timezone: 'Asia/Tokyo' });
const combined = (workflow) => withSettings(workflow, { binaryMode: 'combined' });

const fields = (...sources) =>
  set(Object.fromEntries(sources.map((source, at) => [`e${at}`, `={{ ${source} }}`])));
const expressions = (...sources) => flow({ A: fields(...sources) }, ONE);

const LIST = { items: [{ list: [3, 1, 2], inner: { a: 1 } }] };
const changing = (call) =>
  flow({ A: fields(`$json.list.${call}`, '$json.list'), B: fields("$('Start').item.json.list") }, LIST);

const DAYS = {
  items: [{ day: '2024-03-04T10:00:00' }, { day: '2024-07-04' }, { day: 'March 4, 2024 10:00' }],
};
const finding = (condition, settings = {}) =>
  flow(
    {
      A: insert({ text: 'a' }),
      B: table('get', { where: [condition] }, { alwaysOutputData: true, ...settings }),
    },
    ONE,
  );

const sortOf = (length, comparison) =>
  `Array.from({ length: ${length} }, (_, at) => ({ at, key: at * 7 % 3 })).sort((a, b) => ${comparison}).map(({ at }) => at).join()`;

export const VALUE_CASES = {
  ...Object.fromEntries(
    ['a.key > b.key ? 1 : -1', 'a.key < b.key ? -1 : 1', 'a.key > b.key', '-1', 'b.key - a.key'].map(
      (comparison) => [`a sort by ${comparison}`, expressions(sortOf(9, comparison), sortOf(70, comparison))],
    ),
  ),
  'a sort with gaps': flow(
    {
      A: code(
        'return { list: [{}, { a: 1 }, undefined, { a: 0 }, {}, { a: -1 }].toSorted((x, y) => x.a - y.a) }',
      ),
    },
    ONE,
  ),
  'dates that are invalid': expressions(
    'new Date("x")',
    'new Date("x").toLocaleDateString()',
    'DateTime.fromISO("x")',
    'new Date(0).toLocaleString("en", { timeZone: "Nowhere" })',
  ),
  'an invalid date in a row': flow({ A: insert({ at: '={{ DateTime.fromISO("x") }}' }) }, ONE),
  'dates in words, and weeks': expressions(
    'DateTime.fromMillis(0).setLocale("de").toRelative({ base: DateTime.fromMillis(1e9) })',
    'DateTime.fromISO("2024-03-03").startOf("week", { useLocaleWeeks: true })',
    'DateTime.fromISO("2021-01-02").localWeekNumber',
    'Duration.fromObject({ days: 1, hours: 2 }).toHuman()',
  ),
  'numbers and letters by locale': expressions(
    '(0 / 0).toLocaleString()',
    '"i".toLocaleUpperCase("tr")',
    '"I".toLocaleLowerCase()',
  ),
  ...Object.fromEntries(
    ['"{{ DateTime.fromMillis(0) }}"', '{{ DateTime.fromMillis(0) }}'].map((value) => [
      `JSON Output with ${value}`,
      flow({ A: node('set', { mode: 'raw', jsonOutput: `={ "at": ${value} }` }, { typeVersion: 3.4 }) }, ONE),
    ]),
  ),
  'what n8n takes away from expressions': expressions(
    'escape("a b")',
    'eval("1")',
    '[console.log(1)].length',
  ),
  'code that prints a table': flow({ A: code('console.table([1]); return { done: true }') }, ONE),
  'the word constructor in an expression': flow({ A: set({ a: '=Use this.constructor' }) }, ONE),
  'code that gives its item other fields': flow({
    A: codeForEach('$input.item.json = {}; return { n: $json.n }'),
  }),
  'a JavaScript date in a text column': flow({ A: insert({ text: '={{ new Date(0) }}' }) }, ONE),
  'NaN in a text column': flow({ A: insert({ text: '={{ 0 / 0 }}' }) }, ONE),
  'Infinity in a number column': flow({ A: insert({ n: '={{ 1 / 0 }}' }) }, ONE),
  'a filter for a number inside text': finding(['text', 'like', '={{ 1 }}']),
  'a filter for text inside a date': finding(['at', 'like', '2024']),
  'a filter on an unknown column, which goes on': finding(['nothing', 'eq', '1'], CONTINUE),
  'a filter for an invalid date, which goes on': finding(['at', 'eq', 'x'], CONTINUE),
  'a filter for true in a number': flow(
    { A: insert({ n: '={{ 1 }}' }), B: table('get', { where: [['n', 'isTrue']] }) },
    ONE,
  ),
  'dates without a zone in a row': inTokyo(flow({ A: insert({ at: '={{ $json.day }}' }) }, DAYS)),
  'dates without a zone in the default zone': flow({ A: insert({ at: '={{ $json.day }}' }) }, DAYS),
  'dates without a zone in a condition': inTokyo(
    flow({ A: when(['={{ $json.day }}', 'dateTime.before', '2024-03-04T05:00:00Z']) }, DAYS),
  ),
  'dates without a zone in a table filter': inTokyo(
    flow(
      {
        A: insert({ at: '={{ "2024-03-04T10:00:00Z" }}' }),
        B: table('get', { where: [['at', 'eq', '2024-03-04T10:00:00']] }),
      },
      ONE,
    ),
  ),
  'dates without a zone in JavaScript': inTokyo(
    flow(
      {
        A: fields('new Date("2024-03-04T10:00").toISOString()', '"2024-03-04T10:00".toDateTime().toISO()'),
        B: code(
          'return { hour: new Date(0).getHours(), text: new Date(0).toLocaleString(), luxon: DateTime.fromMillis(0).hour }',
        ),
      },
      ONE,
    ),
  ),
  'dates as people write them, read by JavaScript': flow(
    {
      A: fields('new Date($json.day).toJSON()', 'new Date($json.day) + ""', '$json.day'),
      B: node(
        'if',
        { conditions: { dateTime: [{ value1: '={{ $json.e2 }}', value2: '2024-03-04T05:00:00Z' }] } },
        { typeVersion: 1 },
      ),
    },
    {
      items: ['03/04/2024', '04-Mar-2024 9:05 PM', '2024-3-4 10:00', '4 March 2024 10:00 -0500'].map(
        (day) => ({ day }),
      ),
    },
  ),
  'a filter for a missing field': finding(['n', 'eq', '={{ $json.missing }}']),
  'a filter against a missing field': finding(['n', 'neq', '={{ $json.missing }}']),
  'a filter for missing text': finding(['text', 'neq', '={{ $json.missing }}']),
  'a filter for a missing date': finding(['at', 'eq', '={{ $json.missing }}']),
  'a filter for null': finding(['n', 'eq', '={{ null }}']),
  'a filter for empty text in a date': finding(['at', 'eq', '={{ "" }}']),
  ...Object.fromEntries(
    [
      'reverse()',
      'sort()',
      'pop()',
      'shift()',
      'push(4)',
      'unshift(4)',
      'splice(0, 1)',
      'fill(0)',
      'copyWithin(0, 1)',
    ].map((call) => [`${call} on an item's list`, changing(call)]),
  ),
  'lists that an expression makes and changes': expressions(
    '((a) => [a.reverse(), a].join(";"))([3, 1, 2])',
    '((a) => [a.sort(), a].join(";"))([3, 1, 2])',
    '((a) => [a.push(4), a].join(";"))([3, 1, 2])',
    '((a) => [a.splice(0, 1), a].join(";"))([3, 1, 2])',
    '$json.list.reverse().concat($json.list)',
    '$json.list.sort((a, b) => b - a).concat($json.list)',
  ),
  'an expression that assigns to an item': flow(
    {
      A: fields('Object.assign($json.inner, { b: 2 })', '$json.inner'),
      B: fields("$('Start').item.json.inner"),
    },
    LIST,
  ),
  'toBoolean()': expressions('"".toBoolean()', '"No".toBoolean()', '" ".toBoolean()', '(0).toBoolean()'),
  'toNumber()': expressions('"$12.5".toNumber()', '"12€".toNumber()', '"".toNumber()'),
  'helpers on text that is a date': expressions(
    '"2024-03-04T10:00:00.000Z".isEmpty()',
    '"2024-03-04T10:00:00.000Z".isNotEmpty()',
  ),
  'plus() and format() with few arguments': expressions(
    '"2024-03-04T10:00:00Z".toDateTime().plus(5).toISO()',
    '"2024-03-04T10:00:00Z".toDateTime().plus(5, "day").toISO()',
    '"2024-03-04T10:00:00Z".toDateTime().minus(5, "hours").toISO()',
    '"2024-03-04T10:00:00Z".toDateTime().format("MMMM", { locale: "de" })',
  ),
  'format() without a format': expressions('"2024-03-04T10:00:00Z".toDateTime().format()'),
  "Code that edits an earlier node's item": flow({
    A: set({ other: 'x' }),
    B: code(`$('Start').first().json.n = 10;
      $('Start').all()[1].json.n = 20;
      $('Start').itemMatching(2).json.n = 30;
      $node['Start'].json.text = 'edited';
      $input.first().json.other = 'y';
      return { all: $('Start').all().map((item) => item.json), last: $('Start').last().json.n, items: $items('Start')[0].json.n, input: $('A').first().json.other }`),
    C: fields("$('Start').first().json.n"),
  }),
  "Code for each item that edits an earlier node's item": flow({
    A: set({ other: 'x' }),
    B: codeForEach(`$('Start').item.json.text += '!';
      $('Start').first().json.n += 10;
      return { text: $('Start').item.json.text, n: $('Start').first().json.n }`),
  }),
  'Code that reorders lists of items': flow({
    A: node('noOp'),
    B: node('noOp'),
    C: code(`$('A').all().reverse(); $input.all().reverse();
      return { named: $('A').first().json.n, input: $input.first().json.n, items: items[0].json.n }`),
  }),
  'Code for each item that edits an item that is not pinned': flow({
    A: node('noOp'),
    B: node('noOp'),
    C: codeForEach(`$('A').first().json.n += 10; return { n: $('A').first().json.n, own: item.json.n }`),
  }),
  'an expression that changes a list and reads it again': flow(
    {
      A: node('noOp'),
      B: fields(
        "$('A').item.json.list.sort().concat($('A').item.json.list)",
        "$('A').all()[0].json.list.sort().concat($('A').all()[0].json.list)",
        '$input.item.json.list.sort().concat($input.item.json.list)',
        '$input.first().json.list.sort().concat($input.first().json.list)',
        '$json.list.sort().concat($input.item.json.list)',
        "$node['A'].json.list.sort().concat($node['A'].json.list)",
      ),
    },
    LIST,
  ),
  "helpers that hide JavaScript's own": expressions(
    '[...new Map([["a", 1]]).keys()]',
    '"abc".length()',
    '"2024-03-04T10:00:00Z".toDateTime().plus(5, "mins").toISO()',
  ),
  'computed keys': expressions(
    '$json["li" + "st"][$json.n]',
    '$json[["n"].first()]',
    '$json.list[$json.list[0]].toFixed(1)',
    '$json[$json.text.slice(9) + "n"]',
    '$json[`caller`] ?? "x"',
  ),
  'regular expressions in conditions': flow({
    A: node('if', {
      conditions: conditions([['={{ $json.text }}', 'string.regex', '^a|\\d']], { caseSensitive: false }),
    }),
    B: when(['={{ $json.text }}', 'string.notRegex', '/^ALPHA$/i']),
    C: when(['={{ $json.missing }}', 'string.regex', '^$']),
    D: when(['={{ $json.n }}', 'string.regex', '3']),
  }),
  'combined binary mode in expressions': combined(
    flow({
      A: node('noOp'),
      B: fields(
        '$json.n',
        '$item.n',
        "$('Start').item.n",
        "$('Start').item.json.n",
        "$('Start').first().n",
        "$('Start').first().json.n",
        "$('Start').last().n",
        "$('Start').all()[1].n",
        "$('Start').all()[1].json.n",
        "$('Start').itemMatching(1).n",
        '$input.item.n',
        '$input.item.json.n',
        '$input.first().n',
        '$input.last().n',
        '$input.all()[1].n',
        '$input.all()[1].json.n',
        "$node['Start'].json.n",
        "$items('Start')[1].json.n",
        '$items()[1].json.n',
      ),
    }),
  ),
  'combined binary mode in Code': combined(
    flow({
      A: code(
        "return { first: $input.first().json, all: $input.all().map((i) => Object.keys(i).includes('json')), named: $('Start').first().json, items: items[0].json }",
      ),
      B: codeForEach("return { own: $input.item.json, named: $('Start').first().json }"),
    }),
  ),
  'code that sets module.exports and global': flow(
    { A: code('module.exports = { a: 1 }; global.b = 2; return { ...module.exports, b }') },
    ONE,
  ),
  'an inherited name that is worked out': expressions('$json["value" + "Of"] ? 1 : 2'),
  'a forbidden name': expressions('$json.caller'),
  'a forbidden name in brackets': expressions('$json["binding"]'),
  'a forbidden name that is worked out': flow(
    { A: fields('$json["argu" + "ments"]', '$json["getProto" + "typeOf"] ?? "x"') },
    { items: [{ arguments: 1 }] },
  ),
  'a forbidden name that is destructured': expressions('(({ callee }) => callee)($json)'),
  'a computed name that is destructured': expressions('(({ ["n"]: n }) => n)($json)'),
  'a forbidden name in a branch not taken': expressions('true ? 1 : $json.caller'),
  'a forbidden name as a key or in Code': flow(
    { A: fields('JSON.stringify({ caller: 1 })'), B: code('return { a: $json.caller ?? 1 }') },
    ONE,
  ),
};
