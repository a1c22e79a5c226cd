import { expect, test } from 'vitest';
import { conditionsHold, converted } from '../../src/run/field-types.ts';
import { loadN8nLogic } from '../../src/run/n8n-logic.ts';
import { conditions } from './support/nodes.ts';

const { validateFieldType, executeFilterCondition } = loadN8nLogic();

test.each([0, -1.5, Infinity, NaN, true, false, '', ' a '])('%s stays or is refused as in n8n', (value) => {
  const { valid, newValue } = validateFieldType('field', value, typeof value);
  const convert = () => converted('field', value, typeof value);
  if (valid) expect(convert()).toBe(newValue);
  else expect(convert).toThrow('expects a');
});

test.each([true, false, 'true', 'false', 1])('"is true" says of %j what n8n says', (value) => {
  const filter = conditions([[value, 'boolean.true']], { typeValidation: 'loose' });
  expect(conditionsHold(filter, 0)).toBe(executeFilterCondition(filter.conditions[0], filter.options));
});
