import { expect, onTestFinished, test } from 'vitest';
import { compiles } from '../../src/project/compiles.ts';
import { codeScript } from '../../src/script/script.ts';
import { lendCompiler, syntaxErrorOf } from '../../src/script/soundness.ts';

const verdictOn = (source) => syntaxErrorOf(codeScript(source, 'javascript'));

test.each(['return await 1;', 'return [', '} {', 'let a; let a;', 'return /(/;', 'break;'])(
  'V8 changes no verdict on %s',
  (source) => {
    const own = verdictOn(source);
    lendCompiler(compiles);
    onTestFinished(() => lendCompiler(undefined));
    expect(verdictOn(source)).toEqual(own);
  },
);

test('runs nothing', () => {
  expect(compiles('globalThis.wasRun = true')).toBe(true);
  expect(globalThis.wasRun).toBeUndefined();
});
