import { run } from 'flowlatch';
import { describe, expect, test } from 'vitest';
import { exportText, findingsOf } from '../../support/lint.ts';
import { code, editFields } from '../../support/nodes.ts';

const found = (sketch) => findingsOf('invalid-parameter', sketch);

describe('a date format', () => {
  const formatting = (Node) => found({ nodes: { Start: 'manualTrigger', Node }, routes: ['Start > Node'] });
  const field = (expression: string) => editFields({ day: `={{ ${expression} }}` });

  test.each([
    ["$now.format('YYYY-MM-DD')", 'yyyy-MM-dd'],
    ["$json.due.toDateTime().toFormat('MMM D')", 'MMM d'],
    ["$today.plus({ days: 1 }).format('DD.MM.YY h:nn')", 'dd.MM.yy h:mm'],
    [`$now.toFormat("'YY' DD/MM")`, "'YY' dd/MM"],
  ])('is corrected in %s', (expression, meant) => {
    expect(formatting(field(expression))).toMatchObject([
      { severity: 'warning', fix: `write the format as ${meant}` },
    ]);
  });

  test.each([
    field("$now.format('yyyy-MM-dd HH:mm')"),
    field("$now.toFormat('DD')"),
    field("$now.toFormat('cccc, DDD')"),
    field(`$now.toFormat("'YYYY:' yyyy")`),
    field("$moment().format('YYYY')"),
    code("return [{ json: { day: require('moment')().format('YYYY-MM-DD') } }];"),
  ])('is left alone in %j', (node) => expect(formatting(node)).toEqual([]));
});

describe('a condition', () => {
  const OPERATIONS = { string: 'empty', number: 'empty', boolean: 'true', array: 'empty', object: 'empty' };
  const testing = (value: string, type: string, typeValidation = 'strict', leftValue = '={{ $json.a }}') => ({
    nodes: {
      Start: 'manualTrigger',
      Make: code(`return [{ json: { a: ${value} } }];`),
      Test: {
        type: 'if',
        parameters: {
          looseTypeValidation: typeValidation === 'loose',
          conditions: {
            options: { typeValidation, version: 2 },
            conditions: [{ leftValue, operator: { type, operation: OPERATIONS[type], singleValue: true } }],
            combinator: 'and',
          },
        },
      },
    },
    routes: ['Start > Make > Test'],
  });
  const pairs = ["'1'", '1', 'true', '[1]', '{ b: 1 }', 'null'].flatMap((value) =>
    Object.keys(OPERATIONS).map((type) => [value, type]),
  );

  test.each(pairs)('on %s as a %s is reported if it stops a run', async (value, type) => {
    const { status } = await run(exportText(testing(value, type)));
    expect(found(testing(value, type))).toHaveLength(status === 'error' ? 1 : 0);
  });

  test.each([
    ['converts', testing('1', 'string', 'loose')],
    ['may get the right type', testing("Math.random() > 0.5 ? 1 : 'a'", 'string')],
    ['gets what is not known', testing('$execution.customData.get("a")', 'array')],
    [
      'is not in expression mode, which another rule reports',
      testing('1', 'number', 'strict', '{{ $json.a }}'),
    ],
    ['gets text because of a space', testing('1', 'string', 'strict', '={{ $json.a }} ')],
  ])('is left alone if it %s', (_, sketch) => expect(found(sketch)).toEqual([]));
});
