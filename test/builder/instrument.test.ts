import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { instrument, withoutGuards } from '../../src/builder/guard/instrument.ts';

test.each([
  'let n = 0; const next = () => [n++]; next().concat(next().concat(n)).join()',
  'const a = null; [a?.b.c(1), a?.b().c(2), a?.(), ({ b: { f() { return this.x; }, x: 1 } })?.b.f()].join()',
  'class A { #x = 1; #f() { return this.#x; } g() { return this.#f(); } } class B extends A { constructor() { super(); } g() { return super.g() + 1; } } new B().g()',
  'const o = {}; o.a ??= 1; o.a &&= 2; const { a = 5, b = a } = o, c = b; let d; [d = 4] = []; [a, b, c, d].join()',
  'let s = ""; for (const [k = "d"] of [[], ["e"]]) s += k; (0, 1) ? s : new Date',
  'const o = { t(_, n) { return this.m + n; }, m: 1 }; let s; try { throw {}; } catch ({ e = 2 }) { s = o.t`${0, e}`; } s',
  'const f = (a = 1) => ({ a }); const g = function (b = 2) {}; [f.name, f().a, g(), f((1, 2),).a].join()',
])('instrumented code does the same, and can be restored: %s', (code) => {
  const __flowlatchGuards = {
    ask: (value) => value,
    optional: (value) => value,
    hold: (it) => it && { it },
    tagged: (_, value) => value,
    call: (...all) => all[2],
  };
  expect(runInNewContext(instrument(code), { __flowlatchGuards })).toBe(runInNewContext(code));
  expect(withoutGuards(instrument(code))).toBe(code);
});
