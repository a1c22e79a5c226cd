import { expect, test } from 'vitest';
import { RULES } from '../../../src/lint/rules/index.generated.ts';
import { flowlatch } from '../../support/cli.ts';

test('lists every rule, with its severity under each preset', () => {
  const { code, stdout } = flowlatch(['rules']);
  expect(code).toBe(0);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => line.split(/ +/, 3)),
  ).toEqual(RULES.map(({ id, severity }) => [id, severity.strict, severity.team]));
});

test('explains a rule, with what it says of its example', () => {
  expect(flowlatch(['rules', 'auto-mapping']).stdout).toMatch(
    /^# auto-mapping\n[^]*## Reported[^]*"Save" maps columns automatically[^]*## Not reported/,
  );
});

test('gives a rule as JSON', () => {
  expect(JSON.parse(flowlatch(['rules', 'external-action', '--format', 'json']).stdout)).toMatchObject({
    version: 1,
    rules: [{ id: 'external-action', severity: { strict: 'error', team: 'off' } }],
  });
});

test.each(['model-lop', 'constructor'])('refuses the id %s', (id) => {
  expect(flowlatch(['rules', id])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(`no rule "${id}"`),
  });
});
