import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { code, editFields, python } from '../../support/nodes.ts';

const found = (Node) => findingsOf('syntax-error', { nodes: { Node } });

test.each([
  "={{ 'a }}",
  '={{ $json.a b }}',
  '={{ }}',
  '={{ const a = 1; a }}',
  '={{ {a: {b: 1}} }}',
  '={{ $json.a }',
  '={{ /(?i)a/.test(1) }}',
  '={{ $json.a ++ 1 }}',
])('finds the expression %s', (x) => expect(found(editFields({ x }))).toHaveLength(1));

test.each([
  '={{ {a: {b: 1} } }}',
  '={{ $json.a; $json.b }}',
  '={{ $json.a // why }}',
  '=\\{{ not code',
  '={{ $json.a',
  '{{ fixed text }}',
])('passes the expression %s', (x) => expect(found(editFields({ x }))).toEqual([]));

test.each([
  'return [',
  'let a; let a;',
  "import a from 'a';",
  'return {{ $json.a }};',
  '} {',
  'const a: string = 1;',
])('finds the code %s', (source) => expect(found(code(source))).toHaveLength(1));

test('names the line of the code', () => {
  expect(found(code('const a = 1;\nreturn a b;'))).toMatchObject([
    { marked: 'b', fix: 'open the node and mend line 2' },
  ]);
});

test.each([
  code('return await Promise.resolve([]); // no line break'),
  code('return [', { language: 'pythonNative', pythonCode: 'return []' }),
  { ...code('return ['), disabled: true },
  { type: 'stickyNote', parameters: { content: '={{ a b }}' } },
  { type: 'httpRequest', parameters: { sendBody: false, jsonBody: '={{ a b }}' } },
])('passes %j', (node) => expect(found(node)).toEqual([]));

test.each([
  ['rows = [\nreturn rows', '[', 1],
  ['a = 1\nreturn [a)', ')', 2],
  ['a = "one\nb = "two"', '"', 1],
  ['a = """one"', '"', 1],
  ['for item in _items\n  print(item["a:b"])', 'f', 1],
  ['if a:\n  pass\nelse # :\n  pass', 'e', 3],
])('finds the slip in the Python %j', (source, marked, line) => {
  expect(found(python(source))).toMatchObject([
    {
      message: expect.stringContaining('not valid Python'),
      marked: expect.stringContaining(marked),
      fix: `open the node and mend line ${line}`,
    },
  ]);
});

test.each([
  'a = "(" # [\nreturn [a]',
  'a = (1\n  if b\n  else 2)',
  'if a and \\\r\n  b:\r\n  pass',
  'a = """one\n"two" \\""" ("""',
  'format = f"{a.split("#")[0]}"',
  'iffy = 1\nifé = 2',
])('passes the Python %j', (source) => expect(found(python(source))).toEqual([]));

test.each([
  ['return { a: $input.first().json.a };', 'runOnceForEachItem', 1],
  ['// $input.first() is not allowed here\nreturn $json;', 'runOnceForEachItem', 0],
  ['items.map((item) => { return item; });', 'runOnceForAllItems', 1],
  ['if ($json.a) return items;', 'runOnceForAllItems', 0],
  ["throw new Error('stop');", 'runOnceForAllItems', 0],
])('%s in the mode %s', (jsCode, mode, count) => {
  expect(found(code(jsCode, { mode }))).toHaveLength(count);
});

test('finds a Code node without code', () => expect(found('code')).toHaveLength(1));

test.each([
  [editFields({ x: '={{ YOUR API KEY }}' }), ['warning']],
  [editFields({ x: '={{ <sheet id> }} and {{{SHEET}}}' }), ['warning']],
  [editFields({ x: '={{ YOUR API KEY }} and {{ $json.first name }}' }), ['warning', 'error']],
  [code('return { isMine: $json.id === <<Your ID>> };'), ['warning']],
  [code('return { id: {{YOUR_ID}} };'), ['warning']],
  [code('return { id: {{ $json.id }} };'), ['error']],
  [code('return { page: <p>Hello</p> };'), ['error']],
])('tells a placeholder from a mistake (%#)', (node, severities) => {
  const findings = found(node);
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
  for (const { severity, message } of findings)
    expect(message.includes('placeholder')).toBe(severity === 'warning');
});
