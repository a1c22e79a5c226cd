// Holds the analyses to the runner, on random workflows.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flowOf } from '../../src/analysis/flow/flow.ts';
import { maxModelCalls } from '../../src/analysis/loops/model-calls.ts';
import { toWorkflow } from '../../src/export/workflow.ts';
import { run } from '../../src/index.ts';
import { traceAlone } from '../../src/nodes/code.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { mayReachOut } from '../../src/script/interpreter/host.ts';
import { interpret } from '../../src/script/interpreter/interpret.ts';
import { codeScript, expressionScript } from '../../src/script/script.ts';
import { fromJson } from '../../src/script/values/value.ts';
import { chain, code, codeForEach, insert, model, node, set, TABLES, when } from '../run/support/nodes.ts';

const PLANTED = 'zebra';
const REPLY = JSON.stringify({ a: PLANTED, b: { a: PLANTED }, text: PLANTED, list: [PLANTED] });

const field = fc.constantFrom('a', 'b', 'text');

const read = fc.oneof(
  field.map((name) => `$json.${name}`),
  field.map((name) => `$json.b?.${name}`),
  field.map((name) => `$('Ask').first().json.${name}`),
  fc.constantFrom("'fixed'", '$json.list?.[0]', 'JSON.stringify($json)'),
);

const value = fc
  .tuple(read, read)
  .chain(([x, y]) =>
    fc.constantFrom(
      x,
      `${x} || ${y}`,
      `${x} ?? ${y}`,
      `${x} ? ${y} : 'no'`,
      `\`<\${${x}}>\``,
      `String(${x}).toUpperCase()`,
      `[${x}, ${y}].join()`,
      `[${x}].map((one) => one).at(0)`,
    ),
  );

const forEachItem = fc
  .tuple(field, field, value, value)
  .chain(([f, g, x, y]) =>
    fc.constantFrom(
      `return { ${f}: ${x} };`,
      `return { ...$json, ${f}: ${x} };`,
      `return { ${f}: 'first', ...$json };`,
      `$json.${f} = ${x}; return $input.item;`,
      `const out = {}; out['${f}'] = ${x}; if (${y}) out.${g} = 1; return out;`,
      `const out = { ${f}: 1 }; const same = out; same.${g} = ${x}; return out;`,
      `const k = ${x}; { const k = 1; } return { ${f}: k };`,
      `let k = 1; [1].forEach(() => { k = ${x}; }); return { ${f}: k };`,
      `let p = 1, q = 1; for (let i = 0; i < 3; i++) { p = q; q = ${x}; } return { ${f}: p };`,
      `const out = {}; for (const [k, v] of Object.entries($json)) out[k] = v; return out;`,
      `function put(o, v) { if (!v) return; o.${f} = v; } const out = {}; put(out, ${x}); return out;`,
      `let out; try { out = JSON.parse($json.text); } catch { out = { ${f}: ${x} }; } return out;`,
      `const { ${f}: taken = ${x}, ...rest } = $json; return { ...rest, ${g}: taken };`,
      `const m = new Map(); m.set('k', ${x}); return { ${f}: m.get('k') };`,
      `return Object.assign({ ${g}: 1 }, { ${f}: ${x} });`,
      `class Box { constructor(v) { this.v = v; } } return { ${f}: new Box(${x}).v };`,
      `switch (typeof $json.${g}) { case 'string': return { ${f}: ${x} }; default: return { ${g}: ${y} }; }`,
      `delete $json.${f}; return $json;`,
      `return { ${f}: [${x}, ${y}].reduce((all, one) => all + one, '') };`,
    ),
  );

const forAllItems = fc
  .tuple(field, field)
  .chain(([f, g]) =>
    fc.constantFrom(
      `return $input.all().map(({ json }) => ({ json: { ${f}: json.${g} } }));`,
      `for (const item of items) item.json.${f} = item.json.${g}; return items;`,
      `const out = []; for (const item of $input.all()) if (item.json.${g}) out.push(item); return out;`,
      `return [{ json: { ${f}: $input.all().map((item) => item.json.${g}).join() } }];`,
    ),
  );

const step = fc.oneof(
  fc
    .tuple(field, value, fc.boolean())
    .map(([name, x, includeOtherFields]) => set({ [name]: `={{ ${x} }}` }, { includeOtherFields })),
  fc
    .tuple(field, value)
    .map(([name, x]) =>
      set(
        { [`b.${name}`]: `=-{{ ${x} }}` },
        { includeOtherFields: true, include: 'except', excludeFields: name },
      ),
    ),
  { arbitrary: forEachItem.map((source) => codeForEach(source)), weight: 4 },
  forAllItems.map((source) => code(source)),
  fc.constantFrom(node('noOp'), node('splitOut', { fieldToSplitOut: 'list', include: 'allOtherFields' })),
);

const gate = fc
  .tuple(
    fc.constantFrom('$runIndex', '$runIndex + 1', "$('Count').first().json.n"),
    fc.constantFrom('lt', 'lte', 'notEquals'),
    fc.integer({ min: 1, max: 3 }),
  )
  .map(([count, test, limit]) => when([`={{ ${count} }}`, `number.${test}`, limit]));

const workflows = fc
  .tuple(fc.array(step, { minLength: 1, maxLength: 4 }), fc.option(gate), value)
  .map(([steps, Gate, cell]) => {
    const named = Object.fromEntries(steps.map((one, at) => [`Step ${at}`, one]));
    const nodes = {
      Start: 'manualTrigger',
      Count: set({ 'n:number': '={{ $runIndex }}' }),
      Model: model(),
      Ask: chain('Say something.'),
      ...named,
      Save: insert({ text: `=cell {{ ${cell} }}` }),
      ...(Gate && { Gate }),
    };
    const way = ['Start', 'Count', 'Ask', ...Object.keys(named), 'Save', ...(Gate ? ['Gate', 'Count'] : [])];
    return fromSketch({
      nodes,
      routes: ['Model > Ask', way.join(' > ')],
      rest: { settings: { executionOrder: 'v1' } },
    });
  });

/** The paths in a JSON value that a shape says cannot be there. */
function unexpected(json, shape, path = ''): string[] {
  if (typeof json !== 'object' || json === null || Array.isArray(json)) return [];
  return Object.entries(json).flatMap(([key, inner]) => {
    const listed = shape.fields?.get(key);
    return listed ? unexpected(inner, listed, `${path}${key}.`) : shape.isOpen ? [] : [path + key];
  });
}

test('a reply that reaches a write is tainted there, a known shape has what arrives, and the calls keep to the ceiling', async () => {
  const seen = { planted: 0, shapes: 0, bounded: 0 };
  await fc.assert(
    fc.asyncProperty(workflows, async (json) => {
      const workflow = toWorkflow(json);
      const flow = flowOf(workflow);
      const { route, rows, modelCalls } = await run(json, {
        replies: [REPLY],
        tables: TABLES,
        limits: { steps: 60 },
      });

      const isPlanted = (rows.Notes ?? []).some(({ text }) => text.toLowerCase().includes(PLANTED));
      const taints = flow.get(workflow.byName.get('Save')).settings.flatMap(({ value }) => value.allTaints);
      expect(!isPlanted || taints.some(({ source }) => source.origin === 'reply')).toBe(true);

      const shapes = route.map(({ node, outputs }) => ({
        items: outputs.flat(),
        shape: flow.get(workflow.byName.get(node)).state.item,
      }));
      expect(shapes.flatMap(({ items, shape }) => items.flatMap((item) => unexpected(item, shape)))).toEqual(
        [],
      );
      expect(modelCalls).toBeLessThanOrEqual(maxModelCalls(workflow));

      seen.planted += Number(isPlanted);
      seen.shapes += Number(!shapes.at(-2)?.shape.isOpen);
      seen.bounded += Number(modelCalls > 1 && Number.isFinite(maxModelCalls(workflow)));
    }),
    { seed: 1, numRuns: Number(process.env.FLOWLATCH_RUNS ?? 400) },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(40);
});

test('a plain read gives what the interpreter gives', () => {
  const start = fc.constantFrom('$json', "$('A').item.json", '$("A").first().json', "$node['A'].json");
  const key = fc.constantFrom('.a', '.b', '?.b', "['a']", '[0]', '.length', '.list');
  const item = fromJson({ a: 'text', b: { a: 1 }, list: [{ a: 2 }] });
  const outcome = (script) => {
    const { result, references, missing } = interpret(script, { item, itemOf: () => item });
    return { cases: result.cases, references, missing };
  };
  fc.assert(
    fc.property(start, fc.array(key, { minLength: 1, maxLength: 3 }), (head, keys) => {
      const script = expressionScript(` ${head}${keys.join('')} `);
      expect(script.plain).toBeDefined();
      expect(outcome(script)).toEqual(outcome({ ...script, plain: undefined, facts: [] }));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('code that names no way out has none', () => {
  const word = fc.constantFrom(
    'fetch',
    'require',
    'process',
    'this',
    'helpers',
    'eval',
    'Function',
    'self',
    'constructor',
    'httpRequest',
    'import',
    '$item',
    '$http',
    'value',
    'items',
  );
  const use = fc
    .tuple(word, word)
    .chain(([a, b]) =>
      fc.constantFrom(`${a}(x)`, `${a}.${b}(x)`, `x.${a}(y)`, `x['${a}'](y)`, `f(${a})`, `${a}(0).${b}`),
    );
  fc.assert(
    fc.property(use, (source) => {
      const script = codeScript(source, 'javascript');
      expect(mayReachOut(script.text) || traceAlone(script).reaches.length === 0).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
