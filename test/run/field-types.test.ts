import { expect, test } from 'vitest';
import { conditionsHold, converted } from '../../src/run/field-types.ts';
import { loadN8nLogic } from '../../src/run/n8n-logic.ts';
import { conditions } from './support/nodes.ts';

const { validateFieldType, executeFilterCondition } = loadN8nLogic();

test.each([0, -1.5, Infinity, true, false, '', ' a '])('%s keeps its own type as in n8n', (value) => {
  const newValue = converted('field', value, typeof value);
  expect(validateFieldType('field', value, typeof value)).toEqual({ valid: true, newValue });
});

test('NaN is no number', () => {
  expect(() => converted('field', NaN, 'number')).toThrow('expects a number');
});

test.each([true, false, 'true', 'false', 1])('"is true" says of %j what n8n says', (value) => {
  const filter = conditions([[value, 'boolean.true']], { typeValidation: 'loose' });
  expect(conditionsHold(undefined, filter, 0)).toBe(
    executeFilterCondition(filter.conditions[0], filter.options),
  );
});
