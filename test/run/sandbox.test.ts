import { describe, expect, test } from 'vitest';
import { toWorkflow } from '../../src/export/workflow.ts';
import { run } from '../../src/run/index.ts';
import { runWorkflow } from '../../src/run/runner.ts';
import { chain, code, codeForEach, CONTINUE, flow, node, set, when } from './support/nodes.ts';

const ONE = { items: [{ text: `${'a'.repeat(50)}!` }] };
const lastItem = ({ route }) => route.at(-1).outputs[0][0];
const gives = async (source) => lastItem(await run(flow({ A: code(source) }, ONE)));

describe('limits', () => {
  test.each([
    ['an endless loop', 'time', code('while (true) try { for (;;); } catch {}', CONTINUE)],
    ['endless promises', 'time', code('for (;;) await null')],
    ['a promise that never settles', 'time', code('await new Promise(() => {})')],
    ['a loop in an expression', 'time', set({ a: '={{ (() => { for (;;); })() }}' })],
    ['a regex in Code', 'time', code('return { a: /^(a+)+$/.test($json.text) }')],
    ['a regex in a condition', 'time', when(['={{ $json.text }}', 'string.regex', '^(a+)+$'])],
    [
      'a loop inside a built-in',
      'time',
      code('return { a: Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1) }'),
    ],
    [
      'a memory bomb',
      'memory',
      code('const all = []; for (;;) try { all.push(new ArrayBuffer(1e7)) } catch {}', CONTINUE),
    ],
    [
      'a regex in an older condition',
      'time',
      node(
        'if',
        { conditions: { string: [{ value1: '={{ $json.text }}', operation: 'regex', value2: '^(a+)+$' }] } },
        { typeVersion: 1 },
      ),
    ],
    ['endless filling', 'time', code('const bytes = new Uint8Array(5e7); for (;;) bytes.fill(1)')],
    [
      'endless questions to the host',
      'time',
      code('for (;;) try { new Date(0).toLocaleString("de", { timeZone: "Asia/Tokyo" }) } catch {}'),
    ],
    ['one huge block', 'memory', code('return { a: new Uint8Array(1e9).length }')],
    ['endless recursion', 'stack', code('const f = () => f() + 1; return f()')],
    ['deep JSON', 'stack', code('return JSON.parse("[".repeat(1e5) + "]".repeat(1e5))')],
    ['a deep item', 'stack', code('let a = {}; for (let i = 0; i < 600; i++) a = { a }; return a')],
    ['a billion copies', 'output', set({ a: 'x' }, { duplicateItem: true, duplicateCount: 1e9 })],
  ])('%s hits the limit on %s, and the next run is sound', async (_, limit, A) => {
    const result = await run(flow({ A }, ONE), {
      limits: { seconds: limit === 'time' ? 0.3 : 60, output: 1e6 },
    });
    expect(result).toMatchObject({ status: 'error', error: { kind: 'limit', limit } });
    expect(await gives('return { sum: 1 + 1 }')).toEqual({ sum: 2 });
  });

  test.each([
    ['steps', node('noOp')],
    ['output', set({ text: '={{ $json.text }}{{ $json.text }}' })],
    ['output', set({ 'a:object': '={{ $json }}', 'b:object': '={{ $json }}' })],
  ])('a cycle of nodes hits the limit on %s', async (limit, A) => {
    const result = await run(flow({ A }, { routes: ['Start > A > A'], ...ONE }), { limits: { seconds: 60 } });
    expect(result.error).toMatchObject({ kind: 'limit', limit, node: 'A' });
  });

  test('a pause of the process uses up none of the limit, and code does not see it', async () => {
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
    const workflow = flow(
      {
        A: code('return { at: Date.now() }'),
        B: chain('Hello'),
        C: code("return { passed: new Date() - $('A').first().json.at }"),
      },
      ONE,
    );
    const result = await run(workflow, { replies: () => pause(), limits: { seconds: 0.3 } });
    expect(result.status).toBe('success');
    expect(lastItem(result).passed).toBeLessThan(300);
  });

  test('code that waits for the clock sees it move', async () => {
    const source =
      'const end = Date.now() + 20; let turns = 0; while (Date.now() < end) turns++; return { turns }';
    expect((await gives(source)).turns).toBeGreaterThan(0);
  });

  test('a chain of 5,000 nodes is within them', async () => {
    const nodes = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`N${at}`, node('noOp')]));
    const result = await run(flow({ ...nodes, Last: set({ a: "={{ $('Start').item.json.text }}" }) }, ONE));
    expect(lastItem(result)).toEqual({ a: ONE.items[0].text });
  });
});

describe('isolation', () => {
  test('code finds no host', async () => {
    const source = `const own = $input.all.constructor('return globalThis')();
      return { found: ['process', 'fetch', 'std', 'os', '$$host'].filter((name) => name in own) }`;
    expect(await gives(source)).toEqual({ found: [] });
  });

  test('one workflow leaves nothing for the next, also when they run at once', async () => {
    const vandal = 'Object.prototype.mark = 1; JSON.parse = () => 0; globalThis.left = 1; return {}';
    const witness = 'return { mark: {}.mark ?? null, left: typeof left, parsed: JSON.parse("5") }';
    const [, seen] = await Promise.all([run(flow({ A: code(vandal) })), gives(witness)]);
    expect(seen).toEqual({ mark: null, left: 'undefined', parsed: 5 });
  });

  test('a workflow that throws a huge error does not fail the next', async () => {
    await run(flow({ A: code('throw new Error("x".repeat(5e6))') }));
    expect(await gives('return { a: 1 }')).toEqual({ a: 1 });
  });

  test('a second run of one workflow starts afresh', async () => {
    const source = `globalThis.n = (globalThis.n ?? 0) + 1; const kept = $getWorkflowStaticData('global');
      kept.n = (kept.n ?? 0) + 1; $json.text += '?'; return { n, kept: kept.n, length: $json.text.length }`;
    const workflow = toWorkflow(flow({ A: codeForEach(source) }, ONE));
    const results = [await runWorkflow(workflow), await runWorkflow(workflow)];
    expect(results.map(lastItem)).toEqual(Array(2).fill({ n: 1, kept: 1, length: 52 }));
  });

  test('a field named __proto__ reaches no prototype', async () => {
    const result = await run(
      flow({ A: set({ '__proto__.mark': 'x', 'constructor.prototype.mark': 'x', toString: 'y' }) }, ONE),
    );
    expect(Object.entries(lastItem(result))).toEqual([['toString', 'y']]);
    expect({}.mark).toBeUndefined();
  });
});

test.each([
  ['helpers', code('try { await this.helpers.httpRequest({}) } catch {} return {}', CONTINUE)],
  ['readUInt8', code('Buffer.from([1]).readUInt8(0)')],
  ['setInterval', code('try { setInterval(() => {}) } catch {} return {}')],
  ['RegExp.$1', code('/(a)/.test("a"); return { a: RegExp.$1 }')],
  ['a Duration or an Interval as the value of an expression', set({ a: '={{ $now.diff($today) }}' })],
  ['a BigInt as the value of an expression', set({ a: '={{ 10n }}' })],
  [
    'a sort of 64 or more entries, of which some compare as NaN',
    code('return { a: Array.from({ length: 70 }, (_, at) => (at % 5 ? -at : NaN)).sort((a, b) => a - b) }'),
  ],
  ['Intl.Segmenter', code('try { new Intl.Segmenter() } catch {} return {}')],
  ["$('…') as a value", set({ a: "={{ $('Start') }}" })],
  ['$secrets', set({ a: '={{ $secrets.vault.key }}' })],
  ['version 9 of', node('noOp', {}, { typeVersion: 9 })],
])('%s is unsupported, whatever catches errors', async (feature, A) => {
  expect(await run(flow({ A }, ONE))).toMatchObject({
    status: 'unsupported',
    unsupported: { node: 'A', feature: expect.stringContaining(feature) },
  });
});

test('a workflow that fills the memory leaves nothing to the next', async () => {
  const filling = code(
    'Object.prototype.kept = Array.from({ length: 300_000 }, (_, at) => ({ at })); return {}',
  );
  const looking = code(
    'return { kept: typeof {}.kept, list: Array.from({ length: 300_000 }, String).length }',
  );
  for (let round = 0; round < 3; round++) {
    expect((await run(flow({ A: filling }, ONE))).status).toBe('success');
    expect(lastItem(await run(flow({ A: looking }, ONE)))).toEqual({ kept: 'undefined', list: 300_000 });
  }
});
