// Seeded random settings and items for the nodes that only transform.
import fc from 'fast-check';
import { flag, given, items, of, one, partly, some } from './arbitraries.ts';
import { code, CONTINUE, flow, node, set } from './nodes.ts';

const field = one(
  'n',
  'text',
  'n',
  'text',
  'inner.a',
  'inner.b',
  'inner',
  'mixed',
  'list',
  'dot.ted',
  'none',
);
const commas = some(field).map((names) => names.join(', '));
const listed = given({ fields: some(given({ fieldName: field })) });
const dots = { disableDotNotation: flag };

const aggregate = (names) => ({
  aggregate: one('aggregateIndividualFields', 'aggregateAllItemData'),
  fieldsToAggregate: given({
    fieldToAggregate: some(
      given({ fieldToAggregate: field, renameField: flag, outputFieldName: one('all', 'in.side') }),
    ),
  }),
  include: one('allFields', 'specifiedFields', 'allFieldsExcept'),
  fieldsToInclude: names,
  fieldsToExclude: names,
  options: partly({
    ...dots,
    mergeLists: flag,
    keepMissing: flag,
    includeBinaries: flag,
    keepOnlyUnique: flag,
  }),
});
const limit = { maxItems: one(1, 2, 4, 9), keep: one('firstItems', 'lastItems') };
const sort = {
  type: one('simple', 'simple', 'simple', 'code'),
  code: one('return b.json.n - a.json.n', 'return a.json.text.localeCompare(b.json.text)', 'a.json.n'),
  sortFieldsUi: given({
    sortField: some(given({ fieldName: field, order: one('ascending', 'descending') })),
  }),
  options: partly(dots),
};
const summarize = {
  fieldsToSummarize: given({
    values: some(
      given({
        aggregation: one('append', 'average', 'concatenate', 'count', 'countUnique', 'max', 'min', 'sum'),
        field,
        includeEmpty: flag,
        separateBy: one(',', '\n', 'other'),
        customSeparator: ' + ',
      }),
      3,
    ),
  }),
  fieldsToSplitBy: fc.oneof(one(''), commas),
  options: partly({ ...dots, outputFormat: one('singleItem', 'separateItems'), skipEmptySplitFields: flag }),
};
const duplicates = (names) => ({
  compare: one('allFields', 'allFieldsExcept', 'selectedFields', 'selectedFields'),
  fieldsToExclude: names,
  fieldsToCompare: names,
  options: partly({ ...dots, removeOtherFields: flag }),
});
const splitOut = (names, toSplit = commas) => ({
  fieldToSplitOut: toSplit,
  include: one('noOtherFields', 'allOtherFields', 'selectedOtherFields'),
  fieldsToInclude: names,
  options: partly({ ...dots, includeBinary: flag }),
});
const itemLists = (versions, names, gather) =>
  fc.oneof(
    ...Object.entries({
      [gather]: aggregate(names),
      limit,
      // n8n refuses every other sort by code of Item Lists, since its search for `return` keeps its position.
      sort: { ...sort, type: 'simple' },
      summarize,
      removeDuplicates: duplicates(names),
      splitOutItems: splitOut(names),
    }).map(([operation, parameters]) => of('itemLists', versions, { operation, ...parameters })),
  );

const date = one(
  '2024-03-04T10:20:30',
  '2024-07-31',
  '2024-11-03T05:30:00.000Z',
  '2024-02-29T23:00:00+05:30',
  '2024-02-29T23:00:00-08:00',
  '2024-03-04 10:20',
  'March 4, 2024 10:00',
  '1709547630',
  '={{ 1709547630123 }}',
  '={{ DateTime.fromISO("2024-03-09T12:00", { zone: "Europe/Paris" }) }}',
  'soon',
);
const unit = one('years', 'quarters', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds');
const dateTime = (operation, parameters, options = {}) =>
  of('dateTime', [2], {
    operation,
    ...parameters,
    options: partly({ includeInputFields: flag, ...options }),
  });

const key = one('n', 'text', 'mixed', 'inner.a');
const pairs = given({
  values: some(
    key.map((name) => ({ field1: name, field2: name })),
    1,
  ),
});
const clash = given({
  values: given({
    resolveClash: one('preferInput1', 'preferLast', 'addSuffix'),
    mergeMode: one('deepMerge', 'shallowMerge'),
    overrideEmpty: flag,
  }),
});
const TWO = { second: items };

export const TRANSFORMS = {
  Aggregate: of('aggregate', [1], aggregate(commas)),
  Limit: of('limit', [1], limit),
  Sort: of('sort', [1], sort),
  Summarize: of('summarize', [1, 1.1], summarize),
  'Split Out': of('splitOut', [1], splitOut(commas, fc.oneof(commas, one('$binary', '$binary, list')))),
  'Remove Duplicates': of('removeDuplicates', [1, 1.1, 2], duplicates(commas)),
  'Remove Duplicates by history': of(
    'removeDuplicates',
    [2],
    {
      operation: 'removeItemsSeenInPreviousExecutions',
      logic: one(
        'removeItemsWithAlreadySeenKeyValues',
        'removeItemsUpToStoredIncrementalKey',
        'removeItemsUpToStoredDate',
      ),
      dedupeValue: one('={{ $json.n }}', '={{ $json.text }}', '={{ $json.mixed }}'),
      incrementalDedupeValue: one('={{ $json.n }}', '={{ $json.text }}'),
      dateDedupeValue: '=2024-03-0{{ $json.inner.a }}',
    },
    { twice: items },
  ),
  'Item Lists 3': itemLists([3, 3.1], commas, 'concatenateItems'),
  'Item Lists 1 and 2': itemLists([1, 2, 2.1, 2.2], listed, 'aggregateItems'),
  'Rename Keys': of('renameKeys', [1], {
    keys: given({ key: some(given({ currentKey: field, newKey: one('name', 'n', 'deep.er', '') })) }),
    additionalOptions: partly({
      regexReplacement: given({
        replacements: some(
          given({
            searchRegex: one('^(.)', 'T', 'a|c'),
            replaceRegex: one('$1_', 'z'),
            options: partly({ depth: one(-1, 0, 1), caseInsensitive: flag }),
          }),
        ),
      }),
    }),
  }),
  'Date & Time 2': fc.oneof(
    dateTime(one('addToDate', 'subtractFromDate'), {
      magnitude: date,
      timeUnit: unit,
      duration: one(1, 13, 0.5),
    }),
    dateTime(
      'formatDate',
      { date, format: one('MM/dd/yyyy', 'MMMM dd yyyy', 'X', 'custom'), customFormat: 'ccc HH:mm ZZ' },
      { timezone: flag },
    ),
    dateTime(
      'formatDate',
      { date: one('04.03.2024', 'no'), format: 'custom', customFormat: 'yyyy-MM-dd HH ZZ' },
      { fromFormat: one('dd.MM.yyyy') },
    ),
    dateTime('roundDate', {
      date,
      mode: one('roundDown', 'roundUp'),
      toNearest: one('year', 'week', 'day', 'hour'),
    }),
    dateTime(
      'getTimeBetweenDates',
      { startDate: date, endDate: date, units: one(['day'], ['month', 'hour']) },
      { isoString: flag },
    ),
    dateTime('extractDate', { date, part: one('year', 'month', 'week', 'day', 'hour') }),
  ),
  'Date & Time 1': of('dateTime', [1], {
    action: one('format', 'calculate'),
    value: date,
    custom: true,
    toFormat: one('YYYY-MM-DD', 'MMMM DD YYYY', 'X', 'dddd [the] D, h:mm A', 'YYYY-MM-DDTHH:mm:ss.SSSZ'),
    operation: one('add', 'subtract'),
    duration: one(1, 13),
    timeUnit: unit,
    options: partly({ fromTimezone: one('Asia/Tokyo'), toTimezone: one('Europe/Paris') }),
  }),
  Crypto: of('crypto', [1], {
    action: one('hash', 'hmac'),
    type: one('MD5', 'SHA256', 'SHA3-384'),
    value: one('=é {{ $json.text }}', '={{ $json.n }}'),
    secret: 'sälz',
    binaryData: flag,
    encoding: one('hex', 'base64'),
    dataPropertyName: one('data', 'a.b'),
  }),
  Function: of('function', [1], {
    functionCode: one(
      'return items.filter((item) => item.json.n > 1)',
      'for (const item of items) item.json.at = item.index; return items',
      'return items.map((item) => item.json)',
      'return { count: items.length, first: $json.n, second: $item(0).$json.text }',
      'return [{ json: {} }, { n: 1 }]',
      'const data = this.getWorkflowStaticData("node"); data.n = 1; return [getWorkflowStaticData("node")]',
      'return [{ json: { kinds: [typeof Buffer, typeof URL, typeof btoa, typeof TextEncoder, typeof $getWorkflowStaticData, typeof setTimeout, typeof item] } }]',
      'items[0].json.n++',
    ),
  }),
  'Function Item': of('functionItem', [1], {
    functionCode: one(
      'item.n++; return item',
      'return { a: item.inner.a, n: $json.n }',
      'return { first: item.list[0] }',
      'item.n++',
    ),
  }),
  'Code with files': fc.oneof(
    of('code', [2], {
      jsCode: one(
        'return items',
        'return items.map(({ json }) => ({ json }))',
        'return [{ binary: items[0].binary ?? {} }]',
        'return [{ json: { a: $input.first().binary, b: $binary } }]',
      ),
    }),
    of('code', [2], {
      mode: 'runOnceForEachItem',
      jsCode: one(
        'return item',
        'return $json',
        'return { binary: item.binary }',
        'return { text: (await helpers.getBinaryDataBuffer($itemIndex, "data")).toString() }',
      ),
    }),
  ),
  'Edit Fields with files': of('set', [1, 2, 3, 3.2, 3.3, 3.4], {
    keepOnlySet: flag,
    includeOtherFields: flag,
    assignments: given({ assignments: one([], [{ id: 'a', name: 'copy', type: 'binary', value: 'other' }]) }),
    options: partly({ includeBinary: flag, stripBinary: flag }),
  }),
  'Execution Data': of('executionData', [1, 1.1], {
    dataToSave: { values: [{ key: 'n', value: '={{ $json.text }}' }] },
  }),
  'Merge 1': of(
    'merge',
    [1],
    {
      mode: one(
        'append',
        'keepKeyMatches',
        'removeKeyMatches',
        'mergeByIndex',
        'mergeByKey',
        'multiplex',
        'passThrough',
        'wait',
      ),
      join: one('inner', 'left', 'outer'),
      propertyName1: key,
      propertyName2: key,
      overwrite: one('always', 'blank', 'undefined'),
      output: one('input1', 'input2'),
    },
    TWO,
  ),
  'Merge 3': of(
    'merge',
    [3, 3.2],
    {
      mode: 'combine',
      combineBy: one('combineByFields', 'combineByFields', 'combineByPosition', 'combineAll'),
      fieldsToMatchString: key,
      joinMode: one('keepMatches', 'keepEverything', 'enrichInput1', 'enrichInput2'),
      options: partly({ fuzzyCompare: flag, clashHandling: clash }),
    },
    TWO,
  ),
  'settings of another version': fc.oneof(
    of('merge', [1, 2.1, 3], { mode: one('mergeByIndex', 'mergeByPosition', 'combineAll') }, TWO),
    of('if', [1], { conditions: { string: [{ value1: 'a', operation: 'equals', value2: 'a' }] } }),
  ),
  'Compare Datasets': of(
    'compareDatasets',
    [1, 2, 2.1, 2.2, 2.3],
    {
      mergeByFields: pairs,
      resolve: one('preferInput1', 'preferInput2', 'mix', 'includeBoth'),
      fuzzyCompare: flag,
      preferWhenMix: one('input1', 'input2'),
      exceptWhenMix: one('', 'mixed', 'list, inner.b'),
      options: partly({
        multipleMatches: one('first', 'all'),
        skipFields: one('text', 'inner, list, mixed, text'),
      }),
    },
    TWO,
  ),
};

const source = (list) => code(`return ${JSON.stringify(list)}`);

/** One workflow with a branch for each case. The nodes after the one under test show its links and files. */
export function casesOf(kind, seed, count) {
  const cases = fc.sample(fc.tuple(TRANSFORMS[kind], items), { seed, numRuns: count, unbiased: true });
  const nodes = {};
  const routes = [];
  cases.forEach(([{ type, typeVersion, parameters, second, twice }, first], at) => {
    const [name, a, b] = [`Case ${at}`, `A ${at}`, `B ${at}`];
    nodes[a] = source(first);
    if (second ?? twice) nodes[b] = source(second ?? twice);
    nodes[name] = node(type, parameters, { typeVersion, ...CONTINUE });
    nodes[`Files ${at}`] = set({ 'files:object': '={{ { ...$binary } }}' });
    nodes[`Link ${at}`] = set(
      { from: `={{ $('${a}').item.json.n }} {{ $('${a}').item.json.text }}` },
      {},
      CONTINUE,
    );
    routes.push(`Start > ${a} > ${name} > Files ${at} > Link ${at}`);
    if (second ?? twice) routes.push(`Start > ${b} > ${second ? '1:' : ''}${name}`);
  });
  return structuredClone(flow(nodes, { routes, items: [{}] }));
}
