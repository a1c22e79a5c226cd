import fc from 'fast-check';
import { BASE, LANGCHAIN } from '../../../src/export/workflow.ts';

const NAMES = [
  'A',
  'B',
  "it's",
  '__proto__',
  'constructor',
  'class',
  'set',
  'item',
  'a\\b',
  '`${x}`',
  '日本',
  '7',
  'line\nbreak',
];

const field = fc.constantFrom('a', 'b', 'link', 'two words', 'length', '__proto__', 'a.b', '0');
const piece = fc.oneof(
  fc.constantFrom(
    '{{ $json.a }}',
    '{{ $json.b }}',
    "{{ $('A').item.json.a }}",
    "{{ $('B').item.json.b.c }}",
    "{{ $json.a + '-x' }}",
    '{{ $json.a.length }}',
    '{{$json.a}}',
    '{{ $json }}',
  ),
  fc.constantFrom(
    ' ',
    'word',
    '\n',
    '\r\n',
    '\\',
    '`',
    '${',
    '$',
    '{',
    '{{',
    '}}',
    '=',
    '\u202e',
    '\ud83d',
    '\t',
  ),
);
const words = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
const expression = words.map((text) => `=${text}`);
const scalar = fc.oneof(expression, expression, words, fc.integer(), fc.boolean(), fc.constant(null));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('json'), { maxLength: 2 }),
    fc.dictionary(field, tie('json'), { maxKeys: 2 }),
  ),
}));

const type = fc.constantFrom('string', 'number', 'boolean', 'array', 'object');
const id = fc.constantFrom('one', 'two');
const operator = fc.constantFrom(
  { type: 'boolean', operation: 'true', singleValue: true },
  { type: 'string', operation: 'equals', name: 'filter.operator.equals' },
  { type: 'number', operation: 'gt' },
  { type: 'object', operation: 'empty', singleValue: true },
  { type: 'array', operation: 'lengthGt', rightType: 'number' },
);
const conditions = fc.record({
  options: fc.constant({ caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 2 }),
  conditions: fc.array(fc.record({ id, leftValue: expression, rightValue: scalar, operator }), {
    minLength: 1,
    maxLength: 2,
  }),
  combinator: fc.constantFrom('and', 'or'),
});
const options = fc.constant({});
const rule = fc.record({
  conditions,
  renameOutput: fc.constant(true),
  outputKey: fc.constantFrom('error', 'done', 'x', '0', '__proto__'),
});
const assignments = fc.record({
  assignments: fc.array(fc.record({ id, name: field, value: scalar, type }), { maxLength: 3 }),
});

const kind = (type, typeVersion, parameters, requiredKeys?) =>
  fc.record({
    type: fc.constant(type),
    typeVersion: fc.constant(typeVersion),
    parameters: fc.record(parameters, { requiredKeys }),
  });

const set = kind(`${BASE}set`, 3.4, { assignments, options, includeOtherFields: fc.boolean() }, [
  'assignments',
  'options',
]);
const KINDS = [
  set,
  set,
  set,
  kind(`${BASE}manualTrigger`, 1, {}),
  kind(`${BASE}if`, 2.2, { conditions, options }),
  kind(`${BASE}filter`, 2.2, { conditions, options }),
  kind(`${BASE}switch`, 3.2, {
    rules: fc.record({ values: fc.array(rule, { minLength: 1, maxLength: 3 }) }),
    options,
  }),
  kind(`${BASE}code`, 2, { jsCode: words }),
  kind(`${BASE}merge`, 3.2, {}),
  kind(`${BASE}splitInBatches`, 3, { options }),
  kind(`${BASE}stickyNote`, 1, { content: words, width: scalar }, []),
  kind(
    `${BASE}gmail`,
    2.1,
    {
      operation: fc.constantFrom('send', 'getAll', 'burn', '={{ 1 }}'),
      sendTo: scalar,
      limit: scalar,
      options: json,
    },
    [],
  ),
  kind(`${LANGCHAIN}chainLlm`, 1.7, {
    promptType: fc.constant('define'),
    text: expression,
    batching: options,
  }),
  kind(`${LANGCHAIN}lmChatGroq`, 1, { model: scalar }),
  kind('n8n-nodes-community.thing', 2, { anything: json }),
];

const settings = fc.record(
  {
    onError: fc.constantFrom('continueErrorOutput', 'continueRegularOutput'),
    notes: scalar,
    credentials: fc.dictionary(
      field,
      fc.constantFrom('Old', { id: '1', name: 'N' }, { id: null, name: 'N' }, { name: 'N' }),
      { maxKeys: 1 },
    ),
    colour: json,
  },
  { requiredKeys: [] },
);
const node = fc.tuple(fc.oneof(...KINDS), fc.oneof(options, settings), fc.tuple(fc.integer(), fc.integer()));
const port = fc.constantFrom(0, 0, 0, 0, 1, 2);
const link = fc.tuple(
  fc.nat(),
  fc.nat(),
  fc.constantFrom('main', 'main', 'main', 'ai_languageModel', 'ai_tool'),
  port,
  port,
);

/** Any graph, cycles and all, over nodes that have short forms and nodes that nearly do. */
export const anyWorkflow = fc
  .tuple(
    fc.shuffledSubarray(NAMES.slice(2), { maxLength: 6 }),
    fc.infiniteStream(node),
    fc.array(link, { maxLength: 6 }),
    fc.nat(8),
  )
  .map(([others, stream, links, inLine]) => {
    const names = ['A', 'B', ...others].reverse();
    const nodes = names.map((name) => {
      const [own, more, position] = stream.next().value;
      return { name, position, ...own, ...more };
    });
    const line = names
      .slice(1, inLine)
      .map((_, at) => [names.length - at - 1, names.length - at - 2, 'main', 0, 0]);
    const connections = Object.create(null);
    for (const [from, to, type, output, index] of [...line, ...links]) {
      const outputs = ((connections[names[from % names.length]] ??= {})[type] ??= []);
      (outputs[output] ??= []).push({ node: names[to % names.length], type, index });
    }
    return JSON.parse(JSON.stringify({ name: 'Any', nodes, connections, settings: { timezone: 'UTC' } }));
  });
