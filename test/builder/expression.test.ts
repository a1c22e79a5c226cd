import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat, expr, js, text, toParameter } from '../../src/builder/expression.ts';
import { read } from '../../src/builder/scope.ts';

const { Expression } = createRequire(import.meta.url)('n8n-workflow');
const { evaluateExpression } = createRequire(import.meta.url)(
  'n8n-workflow/dist/cjs/expression-evaluator-proxy.js',
);

const scope = { input: 'unknown', earlier: () => 'unknown' };
const written = (given) => toParameter(read(given, scope));

/** What n8n's own evaluator makes of a parameter. */
function evaluated(parameter: string, data = {}) {
  if (!parameter.startsWith('=')) return parameter;
  expect(parameter).not.toMatch(/\.\s*constructor/);
  Expression.initializeGlobalContext(data);
  return evaluateExpression(parameter.slice(1), { ...data, __sanitize: (key) => key });
}

const awkward = fc
  .array(
    fc.constantFrom(
      '{',
      '}',
      '{{',
      '}}',
      '\\',
      "'",
      '"',
      '`',
      '${',
      '=',
      '\n',
      ' ',
      'a',
      '.',
      'constructor',
      '$json',
      '😀',
      '\u2028',
    ),
    { maxLength: 7 },
  )
  .map((pieces) => pieces.join(''));

test("any text reaches n8n as that text: alone, around a field, in a join, and as a node's or field's name", () => {
  fc.assert(
    fc.property(awkward, awkward, (one, other) => {
      const $json = { id: '#' };
      expect(evaluated(written(one))).toBe(one);
      expect(
        evaluated(
          written((item) => text`${one}${item.id}${other}${item.id}`),
          { $json },
        ),
      ).toBe(`${one}#${other}#`);
      expect(
        evaluated(
          written((item) => concat(one, item.id, other)),
          { $json },
        ),
      ).toBe(`${one}#${other}`);
      const $ = (name) => ({ item: { json: { [`-${other}`]: name } } });
      expect(
        evaluated(
          written((_, $) => $(one)[`-${other}`]),
          { $ },
        ),
      ).toBe(one);
    }),
    { seed: 2, numRuns: 400 },
  );
});

test.each([
  ['plain {{ text }}', 'plain {{ text }}'],
  [3, 3],
  [text`no fields ${1}`, 'no fields 1'],
  [(item) => item.a['b c'][0], "={{ $json.a['b c'][0] }}"],
  [(_, $) => $("Bob's").id, "={{ $('Bob\\'s').item.json.id }}"],
  [(item) => js`${js`${item.a} + 1`} * ${'2'}`, "={{ ($json.a + 1) * '2' }}"],
  [expr('Hi {{ $now }}'), '=Hi {{ $now }}'],
])('writes a parameter as a person would (%#)', (given, parameter) => {
  expect(written(given)).toBe(parameter);
});

test.each([
  [(item) => `Hi ${item.name}`, 'text`…`'],
  [(item) => item.count + 1, 'js`…`'],
  [() => js`{ a: { b: 1 }}`, '"}}"'],
  [() => undefined, 'undefined cannot be a value'],
  [() => NaN, 'NaN cannot be a value'],
])('refuses what would silently be wrong (%#)', (given, advice) => {
  expect(() => written(given)).toThrow(advice);
});
