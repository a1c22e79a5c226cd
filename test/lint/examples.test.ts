import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/lint/rules/index.generated.ts';
import { findingsOf } from '../support/lint.ts';

describe.each(RULES)('$id', ({ id, severity, examples }) => {
  const preset = severity.strict === 'off' ? 'team' : 'strict';

  test('finds its bad example', () => {
    const findings = findingsOf(id, examples.bad, { preset });
    expect(findings.map((finding) => finding.severity)).toContain(severity[preset]);
  });

  test('has a good example that n8n can run', () => {
    const rules = ['invalid-parameter', 'syntax-error', 'unknown-node', 'disabled-in-n8n', 'response-mode'];
    expect(rules.flatMap((rule) => findingsOf(rule, examples.good))).toEqual([]);
  });

  test('passes its good example', () => {
    expect(findingsOf(id, examples.good, { preset })).toEqual([]);
  });
});
