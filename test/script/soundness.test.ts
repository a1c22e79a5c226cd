import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expressionScript } from '../../src/script/script.ts';
import { syntaxErrorOf } from '../../src/script/soundness.ts';

// The parser that n8n-workflow itself uses. It only translates, and runs nothing.
const { Tournament } = createRequire(createRequire(import.meta.url).resolve('n8n-workflow'))(
  '@n8n/tournament',
);
const tournament = new Tournament();

function n8nAccepts(source) {
  try {
    return !!tournament.getExpressionCode(`{{${source}}}`);
  } catch {
    return false;
  }
}

const pieces = [
  '$json',
  '$json',
  '.a',
  '.a',
  '?.b',
  "['c']",
  '[0]',
  "$('A')",
  '()',
  ' || ',
  ' + ',
  "'d'",
  '1',
  '.0',
  '`e`',
  '`${`',
  '/*f-g*/ ',
  ' ',
  '.',
  ';',
  '(',
  ')',
  ',',
];

test("the verdict on an expression is that of n8n's parser", () => {
  const agrees = (parts) => {
    const source = ` ${parts.join('')} `;
    expect(!syntaxErrorOf(expressionScript(source)), source).toBe(n8nAccepts(source));
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 4 }), agrees), {
    numRuns: 2000,
    seed: 1,
  });
});
