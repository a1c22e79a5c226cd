import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adviceForJson, REWORDINGS } from '../../src/lint/json-advice.ts';
import { lint } from '../../src/lint/lint.ts';
import { PRESETS } from '../../src/lint/rule.ts';
import { RULES } from '../../src/lint/rules/index.generated.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { ROOT } from '../support/cli.ts';

const EDITOR =
  /\b(?:click|press|drag|open the (?:node|field)|turn (?:on|off) [A-Z]|set [A-Z][a-z]|under [A-Z])/;

test.each(RULES)('the advice for the bad example of $id speaks of no button', ({ examples }) => {
  const text = JSON.stringify(fromSketch(examples.bad));
  const advice = PRESETS.flatMap((preset) => lint(text, { preset }).findings).map(({ fix }) =>
    adviceForJson(fix),
  );
  expect(advice.length).toBeGreaterThan(0);
  expect(advice.filter((one) => EDITOR.test(one))).toEqual([]);
});

test('each phrase that is reworded is still in use', () => {
  const sources = ['lint/rules', 'nodes', 'analysis']
    .flatMap((folder) =>
      readdirSync(join(ROOT, 'src', folder), { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.ts'))
        .map((name) => readFileSync(join(ROOT, 'src', folder, name), 'utf8')),
    )
    .join('\n');
  expect(REWORDINGS.filter(([phrase]) => typeof phrase === 'string' && !sources.includes(phrase))).toEqual(
    [],
  );
});
