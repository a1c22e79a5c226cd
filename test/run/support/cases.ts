// Workflows that run both offline and, under `npm run test:n8n`, in n8n.
import { CHAIN_CASES } from './chain-cases.ts';
import {
  BACK,
  code,
  codeForEach,
  conditions,
  CONTINUE,
  ERROR_OUTPUT,
  flow,
  insert,
  node,
  ONE,
  set,
  table,
  when,
} from './nodes.ts';
import { VALUE_CASES } from './value-cases.ts';

const PASS = node('noOp');
const ROWS = insert({ text: '={{ $json.text }}', n: '={{ $json.n }}', flag: '={{ $json.flag }}' });
const IS_FLAGGED = ['={{ $json.flag }}', 'boolean.true'];

const expressions = (...sources) =>
  flow({ A: set(Object.fromEntries(sources.map((source, at) => [`e${at}`, `=${source}`]))) });

/** What a Code node that catches each statement's error would write to a row. */
const reasons = (...statements) => {
  const tries = statements.map(
    (statement) => `try { ${statement}; said.push('fine') } catch (e) { said.push(e.message) }`,
  );
  return flow(
    { A: code(`const said = [], record = { n: 1, text: 'a' };\n${tries.join('\n')}\nreturn { said };`) },
    ONE,
  );
};

const branches = (last, options = {}) =>
  flow(
    {
      A: when(IS_FLAGGED),
      B: set({ side: 'left', 'n:number': '={{ $json.n }}' }),
      C: PASS,
      D: last,
      E: BACK,
    },
    { routes: ['Start > A > B > D > E', 'A:1 > C > 1:D'], ...options },
  );

const looping = (inside, typeVersion = 3) => {
  const [loop, done] = typeVersion === 3 ? [1, 0] : [0, 1];
  return flow(
    { Loop: node('splitInBatches', { batchSize: 2 }, { typeVersion }), A: inside, After: BACK },
    { routes: ['Start > Loop', `Loop:${loop} > A > Loop`, `Loop:${done} > After`] },
  );
};

const WORKFLOWS = {
  'values in text': expressions(
    'a{{ $json.inner }}',
    'a{{ $json.list }}',
    'a{{ $json.no }}{{ $json.flag }}',
    ' {{ $json.n }}',
    'plain',
    '',
    '{{ $json.inner }}',
    '{{ 0 / 0 }}',
  ),
  'missing values': expressions(
    '{{ $json.no.x }}',
    'a{{ $json.no.x }}b',
    '{{ $json.no?.trim() ?? "none" }}',
    '{{ $json.n.trim() }}',
    '{{ "a" + nobody }}',
    '{{ JSON.parse($json.text) }}',
  ),
  'ways to reach items': expressions(
    '{{ $node["Start"].json.n }}',
    '{{ $items("Start").length }}',
    '{{ $input.last().json.n }}',
    "{{ $('Start').first().json.n }}",
    '{{ $itemIndex }}{{ $runIndex }}{{ $prevNode.name }}',
    "{{ $('Start').all().map((i) => i.json.n) }}",
    "{{ $('A').isExecuted }}",
    '{{ { a: $json.n } }}',
    '{{ $json.n; }}',
  ),
  helpers: expressions(
    '{{ $json.list.isEmpty() }}',
    '{{ $json.no.isEmpty() }}',
    '{{ $json.text.isNotEmpty() }}',
    '{{ $json.list.toJsonString() }}',
    '{{ $json.list.first() }}{{ $json.list.last() }}',
    '{{ "7".toNumber() + 1 }}',
    '{{ \'{"a":1}\'.parseJson().keys() }}',
    '{{ (1.256).round(2) }}',
    '{{ $if($json.flag, "y", "n") }}{{ $ifEmpty($json.list, "none") }}',
    '{{ (1234.5).toLocaleString() }}',
  ),
  dates: expressions(
    '{{ DateTime.fromISO("2024-03-09T12:00").plus(1, "days") }}',
    '{{ "2024-03-09T12:00:00Z".toDateTime().minus({ hours: 3 }).format("d MMMM yyyy HH:mm") }}',
    '{{ DateTime.fromMillis(0).setZone("Asia/Tokyo").toFormat("ccc H") }}',
    '{{ $now > $today }}',
    '{{ new Date(0) }}',
    '{{ new Date(0).toLocaleDateString("de-DE", { timeZone: "UTC" }) }}',
  ),
  'escaped braces': expressions('a \\{{ 1 }} {{ 2 }}', 'a\\nb {{ 1 }} \\\\ c', '{{ 1 }} }}'),
  'a helper on a missing value': expressions('{{ $json.no.toJsonString() }}'),
  'an expression that does not parse': expressions('{{ 1 + }}'),
  'an empty expression': expressions('a{{ }}b'),
  'a constructor': expressions('{{ $json.text.constructor.name }}'),
  'a function': expressions('{{ $json.text.trim }}'),
  'a node that is not there': expressions("{{ $('Gone').item.json.n }}"),
  'Edit Fields converts': flow(
    {
      A: set({
        'a.b:number': '12',
        'c:boolean': 'true',
        'd:array': '[1]',
        'e:object': '{a: 1}',
        'f[1]': 'x',
      }),
    },
    ONE,
  ),
  'Edit Fields cannot convert': flow({ A: set({ 'a:number': '={{ $json.text }}' }, {}, ERROR_OUTPUT) }),
  'Edit Fields as JSON': flow({
    A: node('set', { mode: 'raw', jsonOutput: '={ "a": {{ $json.list }}, "b": "{{ $json.no }}", }' }),
  }),
  'Edit Fields 3.2': flow({
    A: node(
      'set',
      {
        fields: {
          values: [
            { name: 'a', stringValue: '={{ $json.n }}' },
            { name: 'b', type: 'numberValue', numberValue: '4' },
          ],
        },
      },
      { typeVersion: 3.2 },
    ),
  }),
  'Edit Fields duplicates': flow({ A: set({ a: 'x' }, { duplicateItem: true, duplicateCount: 1 }), B: BACK }),
  'conditions without options': flow({
    A: node('if', {
      conditions: { ...conditions([['={{ $json.text }}', 'string.equals', 'alpha']]), options: undefined },
    }),
  }),
  'an item that came another way': flow(
    { A: when(IS_FLAGGED), B: PASS, C: set({ a: "={{ $('B').item.json.n }}" }) },
    { routes: ['Start > A > B > C', 'A:1 > C'] },
  ),
  'an item of another branch': flow(
    { A: PASS, B: set({ a: "={{ $('A').item.json.n }}" }) },
    { routes: ['Start > A', 'Start > B'] },
  ),
  'no conditions': flow({ A: node('if') }),
  'a Filter that has an error output': flow(
    { A: { ...when(['={{ $json.n }}', 'string.notEmpty'], ERROR_OUTPUT), type: 'filter' }, B: PASS },
    { routes: ['Start > A', 'A:1 > B'] },
  ),
  'a Set error under the older continueOnFail': flow({
    A: set({ a: "={{ $('Gone').item.json.n }}" }, {}, { continueOnFail: true }),
  }),
  'the older $node past a branch': flow({
    A: when(IS_FLAGGED),
    B: set({ a: '={{ $node["Start"].json.n }}', b: '={{ $node.A.json.n }}' }),
  }),
  'a node that has not run, behind a test': flow({
    A: set({
      a: "={{ $('B').isExecuted ? $('B').item.json.n : 'no' }}",
      b: "={{ $if($('B').isExecuted, $('B').item.json.n, 'no') }}",
    }),
    B: PASS,
  }),
  'a node that has not run, behind a fallback': flow({
    A: set({ a: "={{ $('B').item?.json.n ?? 'no' }}" }),
    B: PASS,
  }),
  'Code for all items reads $json': flow({
    A: code(
      "return [{ json: { ...$json, first: $('Start').item.json.n, copy: typeof structuredClone, url: typeof URL } }]",
    ),
  }),
  'an expression over several lines': expressions(
    '{{\n  $json.text\n    .trim()\n    .length // note\n}}',
    '{{ `a${$json.n}` }}',
    '{{ "a\nb" }}',
  ),
  'a mapped column that was removed': flow(
    {
      A: table('insert', {
        values: { n: 1, text: 'a' },
        schema: [{ id: 'text', type: 'string', removed: true }],
      }),
    },
    ONE,
  ),
  'no mapped column': flow({ A: table('insert', { values: {} }) }, ONE),
  'JSON.parse in V8 words': reasons(
    ...[
      '',
      'Sure!',
      '{"a":1,}',
      '{\\n"a" 1}',
      '{"a":1} x',
      '[1',
      '{a:1}',
      '01',
      '"\\t"',
      '1.',
      '{"a":.5}',
      '"\\\\x41"',
      '+1',
      '\\f1',
    ].map((text) => `JSON.parse('${text}')`),
    'JSON.parse(undefined)',
    'JSON.parse(null)',
    'JSON.parse({})',
  ),
  'TypeErrors in V8 words': reasons(
    'record.no.x',
    'null.x',
    'record.no.x = 1',
    'record.n.trim()',
    'record.text.trim().go()',
    'nobody',
    'Object.keys(null)',
    'const k = 1; k = 2',
    'new Date("x").toISOString()',
    '[].reduce((a) => a)',
    'const { a } = record.no',
    'for (const a of record.n);',
    '"a" in record.n',
    'for (const a of record.no);',
  ),
  'Code errors name their line': flow(
    {
      A: codeForEach('\nthrow new Error("bad: " + $json.n)', ERROR_OUTPUT),
      B: set({ said: '={{ $json.error }}' }),
    },
    { routes: ['Start > A', 'A:1 > B'] },
  ),
  'Code changes its items': flow({
    A: code('for (const item of items) item.json.m = 1; return $input.all().reverse()'),
    B: BACK,
  }),
  'Code loses the links': flow({ A: code('return [{ a: 1 }, { a: 2 }]'), B: BACK }),
  'Code returns nothing': flow({ A: code('1') }),
  'Code mixes keys': flow({ A: code('return [{ json: {}, a: 1 }]') }),
  'Code returns a bare error': flow({ A: code('return [{ error: "x" }]') }),
  'Code for each item returns a list': flow({ A: codeForEach('return [{ json: {} }]') }),
  'Code for each item asks for all': flow({ A: codeForEach('return $input.first()') }),
  'Code awaits, and keeps static data': flow({
    A: codeForEach(
      'const s = $getWorkflowStaticData("global"); s.n = await (s.n ?? 0) + 1; seen = 1; return { ...s }',
    ),
    B: code('return { ...$getWorkflowStaticData("global"), seen: typeof seen, at: new Date(0) }'),
  }),
  'Code with a syntax error goes on': flow({ A: code('return {', CONTINUE) }),
  'Merge waits for nothing': branches(node('merge'), ONE),
  'Merge needs both': branches(node('merge', { mode: 'chooseBranch' }), ONE),
  'two branches into one input': flow(
    { A: when(IS_FLAGGED), B: BACK },
    { routes: ['Start > A > B', 'A:1 > B'] },
  ),
  'the legacy order': flow(
    { A: PASS, B: ROWS, C: PASS, D: insert({ text: 'd' }) },
    { routes: ['Start > A > B', 'Start > C > D'], executionOrder: 'v0' },
  ),
  'Loop Over Items': looping(
    set({
      round:
        "={{ $('Loop').context.currentRunIndex }} {{ $('Loop').context.noItemsLeft }} {{ $('Start').item.json.n }}",
    }),
  ),
  'Loop Over Items 2': looping(PASS, 2),
  'a bounded retry loop': flow(
    { A: set({ 'n:number': '={{ $json.n + 1 }}' }), B: when(['={{ $runIndex }}', 'number.lt', 2]) },
    { routes: ['Start > A > B > A'], ...ONE },
  ),
  'a short wait': flow({ A: node('wait', { amount: 0.01 }), B: BACK }),
  'a long wait': flow({ A: ROWS, B: node('wait', { amount: 1, unit: 'days' }), C: ROWS }),
  'Stop and Error': flow({ A: ROWS, B: node('stopAndError', { errorMessage: 'No' }), C: ROWS }),
  'a write goes on after an error': flow({
    A: insert({ n: '={{ $json.text }}' }, ERROR_OUTPUT),
    B: insert({ text: '={{ $json.inner }}' }, CONTINUE),
  }),
  'a write with an error output': flow({ A: insert({ text: '={{ $json.list }}' }, ERROR_OUTPUT) }),
  'an upsert goes on after an error': flow({
    A: table('upsert', { values: { n: '={{ $json.text }}' }, where: [['n', 'eq', '1']] }, ERROR_OUTPUT),
  }),
  'a required setting is empty': flow({ A: ROWS, B: node('splitOut') }),
  'an error goes on, and is forgotten': flow({
    A: node('stopAndError', { errorMessage: 'No' }, ERROR_OUTPUT),
    B: PASS,
  }),
  'an error goes on, and ends the run': flow({ A: node('stopAndError', { errorMessage: 'No' }, CONTINUE) }),
  'a Schedule Trigger': {
    ...flow(
      { Start: node('scheduleTrigger'), A: code('return { keys: Object.keys($input.first().json).sort() }') },
      { routes: ['Start > A'] },
    ),
    pinData: {},
  },
  'a pin with more items': flow({ A: PASS, B: BACK }, { pins: { A: [{ a: 1 }, { a: 2 }] } }),
  'cells are converted': flow(
    {
      A: insert({ text: 12.5, n: '7', flag: 'true', at: '2024-03-09T12:00:00+02:00' }),
      B: insert({ text: true }),
      C: insert({ text: 3 }),
      D: table('get'),
    },
    ONE,
  ),
  'one bad cell keeps all rows out': flow({
    A: table('insert', { values: { n: '={{ $json.n === 2 ? "x" : 1 }}' }, schema: [] }),
  }),
  'an object in a cell': flow({ A: insert({ text: '={{ $json.inner }}' }) }),
  'an unknown column': flow({
    A: table('insert', { columns: { mappingMode: 'autoMapInputData', value: {}, schema: [] } }),
  }),
  'a bulk insert': flow({ A: table('insert', { values: { n: 1 }, options: { optimizeBulk: true } }) }),
  'rows in order': flow({
    A: ROWS,
    B: table('get', { orderBy: true, orderByColumn: 'text', limit: 2 }, { executeOnce: true }),
  }),
};

export const CASES = {
  'sums of texts and of other values': {
    workflow: expressions(
      "{{ $json.text + '-' + $('Start').item.json.text }}",
      "{{ $json.n + 1 + 'st' }}",
      "{{ $json.n + $json.n + '!' }}",
      "{{ $json.missing + '-copy' }}",
      "{{ 'a' + 'b' }} {{ '' }}",
    ),
  },
  ...Object.fromEntries(
    Object.entries({ ...WORKFLOWS, ...VALUE_CASES }).map(([name, workflow]) => [name, { workflow }]),
  ),
  ...CHAIN_CASES,
};
