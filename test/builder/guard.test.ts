import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contract, is, js, manual, table, text, workflow } from 'flowlatch';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { FORBIDDEN_NAMES } from '../../src/script/forbidden-names.ts';
import { flowlatch, folderWith } from '../support/cli.ts';

/** The value is on line 5. */
const template = (
  value: string,
  imports = '',
) => `import { allOf, cast, concat, env, is, js, manual, text, workflow } from 'flowlatch';
${imports}
const items = manual().code('In', 'return [];');
export default workflow('W', items.set('Out', (i: any, $: any) => ({
  v: ${value},
})));
`;

const inside = (statements: string) => `(() => { ${statements} })()`;

function valueIn(cwd: string, name: string) {
  const { nodes } = JSON.parse(readFileSync(join(cwd, `workflows/${name}.json`), 'utf8'));
  return nodes[2].parameters.assignments.assignments[0].value;
}

const MISUSES = [
  "i.vip ? 'gold' : 'basic'",
  '!i.vip',
  "i.name ?? 'none'",
  "i.name || 'none'",
  'i.vip && i.name',
  "i.kind === 'a'",
  'i.a != null',
  'i.a === i.b',
  "$('In').vip ? 1 : 2",
  'typeof i.name',
  "'name' in i",
  "Object.hasOwn(i, 'name')",
  'i.when instanceof Date',
  'i.count + 1',
  'i.count > 1',
  '`Hi ${i.name}`',
  'i.name.toUpperCase()',
  'i.name.trim?.()',
  "i.tags.map((tag) => tag).join(', ')",
  '[...i.tags].length',
  'Object.keys(i.body).length',
  'JSON.stringify(i.body)',
  'JSON.stringify({ a: text`${i.a}` })',
  "({ a: 'x' })[i.kind]",
  'Boolean(i.vip)',
  'Array.isArray(i.tags)',
  'Number.isInteger(i.count)',
  "['a', 'b'].includes(i.kind)",
  "[i.a, i.b].includes('x')",
  "new Set(['a']).has(i.kind)",
  "new Map([['a', 1]]).get(i.kind) ?? 0",
  'new Set([i.a, i.b]).size',
  '[i.a, i.b].filter(Boolean)[0]',
  '[i.a, i.b].find((one) => one)',
  "['a', 'b'].some((key) => i[key])",
  "text`${i.name}` || 'none'",
  "js`${i.count} > 1` ? 'many' : 'one'",
  'is.number.gt(i.a, 1) && i.b',
  inside("if (i.vip) return 'gold'; return 'basic';"),
  inside("switch (i.kind) { case 'a': return 1; default: return 2; }"),
  inside('while (i.more) return 1;'),
  inside('for (const tag of i.tags) return tag;'),
  inside("const { name = 'none' } = i; return name;"),
  inside("let name; ({ name = 'none' } = i); return name;"),
  inside("for (const { name = 'none' } of [i]) return name;"),
  inside('const [first] = i.tags; return first;'),
  inside("let name = i.name; name ||= 'none'; return name;"),
  inside("i.name = 'x'; return i.name;"),
  inside("try { return JSON.parse(i.raw); } catch { return 'none'; }"),
  "((name = 'none') => name)(i.name)",
  "(function ({ name = 'none' }) { return name; })(i)",
  inside("try { throw { v: i.a }; } catch ({ v = 'none' }) { return v; }"),
  inside("const all = {}; ({ a: all.a = 'none' } = i); return all.a;"),
  inside("const all = { a: i.a }; all['A'.toLowerCase()] ??= 'none'; return all.a;"),
  "i.kind === 'function'",
  "['a']?.slice().includes(i.kind)",
  "['a'].concat(i.tags).length",
  '[i.tags].flat().length',
  "['tags'].flatMap((key) => i[key]).length",
  'Array(i.count).length',
  'Array.from([i.vip], Boolean)[0]',
  'Boolean.call(null, i.vip)',
  'Reflect.apply(Boolean, null, [i.vip])',
  'Object.prototype.toString.call(i.a)',
  "new Map([[i.kind, 1]]).has('a')",
  "new Map().set(i.kind, 1).has('a')",
  'text`${i.name}`.length ?? 0',
  "cast.array(i.tags)[0] ?? 'none'",
  'Object.keys({ ...js`${i.body}` }).length',
  "'a' in cast.object(i.body)",
  '`${is.number.gt(i.a, 1)}`',
  "js`'Hi ${i.name}'`",
  'js`${i.body}.${i.key}`',
  "env('shop') === 'Main'",
  "env('shop').toUpperCase()",
  "require('zod').z.string().safeParse(i.name).success",
  "require('zod').z.object({}).safeParse({ body: { a: i.a } }).success",
  "require('node:querystring').stringify({ q: i.name })",
];

describe('build', () => {
  test('refuses each misuse with its line and the js form, also from its cache', () => {
    const cwd = folderWith(
      Object.fromEntries(MISUSES.map((value, at) => [`templates/t${at}.ts`, template(value)])),
    );
    const { stdout, stderr } = flowlatch(['build', '--no-lint'], { cwd });
    expect(MISUSES.filter((_, at) => !new RegExp(`t${at}\\.ts:5\\b.*js\``).test(stderr))).toEqual([]);
    expect(stdout).toBe('');
    expect(flowlatch(['build', '--no-lint'], { cwd }).stderr).toBe(stderr);
  });

  test.each([
    ['tier.ts', 'type Tier = string;\nexport const tier = (vip: unknown): Tier =>'],
    ['tier.mjs', '\nexport const tier = (vip) =>'],
    ['tier.js', '\nexport const tier = (vip) =>'],
    ['tier.cjs', '\nexports.tier = (vip) =>'],
  ])('refuses a helper in %s, at its own line', (name, start) => {
    const cwd = folderWith({
      'templates/a.ts': template('tier(i.vip)', `import { tier } from '../lib/${name}';`),
      [`lib/${name}`]: `${start} (same(vip) ? 'gold' : 'basic');\nconst same = (value) => value;`,
    });
    const { code, stderr } = flowlatch(['build'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`${name}:2: node "Out".*js\``))]);
  });

  const HELPERS = `const same = (value) => value;
const tier = (vip) => (same(vip) ? 'gold' : 'basic');
const helpers = {
  tier,
  bound: tier.bind(null),
  inside: (outer) => tier(outer.inner.vip),
  called: (give) => tier(give()),
  tag: (_, vip) => tier(vip),
  held() { return tier(this.vip); },
  fields: (item) => ({ v: tier(item.vip) }),
  first: (...values) => values.slice(0, 1)[0],
};`;
  const PACKAGES = {
    'node_modules/old/index.js': `${HELPERS}\nmodule.exports = helpers;`,
    'node_modules/new/package.json': '{ "type": "module", "exports": { "import": "./index.js" } }',
    'node_modules/new/index.js': `${HELPERS}\nexport default helpers;`,
  };

  test.each(['old', 'new'])('follows a field into the package %s', (name) => {
    const using = (value: string) => template(value, `import h from '${name}';`);
    const misuses = [
      'h.tier(i.vip)',
      'h.bound(i.vip)',
      'h.inside({ inner: { vip: i.vip } })',
      inside('const { vip } = i; return h.called(() => vip);'),
      'h.tag`${i.vip}`',
      inside('h.vip = i.vip; return h.held();'),
      '[i.vip].map(h.tier)[0]',
    ];
    const cwd = folderWith({
      ...PACKAGES,
      ...Object.fromEntries(misuses.map((value, at) => [`templates/t${at}.ts`, using(value)])),
      'templates/whole.ts': using('1').replace(/\(i: any[^]*/, 'h.fields));'),
      'templates/sound.ts': using('h.first(i.a, i.b)'),
    });
    const { stdout, stderr } = flowlatch(['build', '--no-lint'], { cwd });
    expect(misuses.filter((_, at) => !new RegExp(`t${at}\\.ts:5\\b.*\`\\? :\``).test(stderr))).toEqual([]);
    expect(stderr).toContain('whole.ts:4');
    expect(stdout).toMatch(/^Built \S*sound\.json from \S*\n$/);
    expect(valueIn(cwd, 'sound')).toBe('={{ $json.a }}');
  });

  test('names the package that looked at a field', () => {
    const cwd = folderWith({
      ...PACKAGES,
      'templates/a.ts': template('h.tier(i.vip)', "import h from 'old';"),
    });
    expect(flowlatch(['build', '--no-lint'], { cwd }).stderr).toContain('It happens inside old,');
  });

  test('refuses to compute with the text from env(), and lets it be placed', () => {
    const misuses = [
      "['prod'].includes(E)",
      "[E].includes('prod')",
      '/prod/.test(E)',
      "({ prod: 'A' })[E] ?? 'B'",
      'Number(E) || 10',
      'parseInt(E) > 5',
      'E > 5',
      '+E || 1',
      'btoa(E)',
      'Buffer.from(E).length',
      'encodeURIComponent(E)',
      'h.shout(E)',
    ];
    const placings = ["'a/'.concat(E)", "'a/X'.replace('X', E)", "['a', E].join('/')", "'a/' + h.same(E)"];
    const source = (value: string) =>
      template(value.replace(/\bE\b/, "env('stage')"), "import h from 'words';");
    const cwd = folderWith({
      'node_modules/words/index.js': 'exports.shout = (s) => s.toUpperCase(); exports.same = (s) => s;',
      ...Object.fromEntries(misuses.map((value, at) => [`templates/t${at}.ts`, source(value)])),
      ...Object.fromEntries(placings.map((value, at) => [`templates/p${at}.ts`, source(value)])),
    });
    const { stderr } = flowlatch(['build', '--no-lint'], { cwd });
    expect(misuses.filter((_, at) => !new RegExp(`t${at}\\.ts:5\\b.*env\\('stage'\\)`).test(stderr))).toEqual(
      [],
    );
    expect(placings.map((_, at) => valueIn(cwd, `p${at}`))).toEqual(placings.map(() => 'a/__env.stage__'));
  });

  test('runs a template once if its packages meet no field', () => {
    const source = template('h.tier(true)', "import h from 'old'; console.log('ran');");
    const cwd = folderWith({ ...PACKAGES, 'templates/a.ts': source });
    expect(flowlatch(['build', '--no-lint'], { cwd }).stdout.match(/ran/g)).toHaveLength(1);
    expect(valueIn(cwd, 'a')).toBe('gold');
  });

  test('runs JavaScript files as Node does', () => {
    const imports =
      "import old from './old.cjs'; import typed from './typed.cjs'; import * as late from './late.mjs';";
    const cwd = folderWith({
      'templates/a.ts': template('[old.eight, typed.default, (late.add(), late.count)].join()', imports),
      'templates/old.cjs': "#!/usr/bin/env node\nthis.eight = require('./sloppy.cjs').eight\nreturn",
      'templates/sloppy.cjs': "require('./old.cjs')\nwith (exports) { exports.eight = undeclared = 010 }",
      'templates/typed.cjs': "exports.__esModule = true; exports.default = 'inner';",
      'templates/late.mjs': 'export let count = await 1; export const add = () => count++;',
    });
    expect(flowlatch(['build', '--no-lint'], { cwd }).stderr).toBe('');
    expect(valueIn(cwd, 'a')).toBe('8,inner,2');
  });

  test("leaves alone the DSL's own functions, which are handed expressions", () => {
    const source = `import { expr, manual, subNode, workflow } from 'flowlatch';
const given = expr('{{ $now }}');
const model = subNode('Model', 'lmChatOllama@1', { model: given });
export default workflow('W', manual().llm('Ask', { model, prompt: given, system: given }).filter('Keep', given));`;
    expect(flowlatch(['build', '--no-lint'], { cwd: folderWith({ 'templates/a.ts': source }) }).stderr).toBe(
      '',
    );
  });

  test('leaves alone what is decided during the build', () => {
    const values = {
      'process.pid > 0 ? i.a : i.b': '={{ $json.a }}',
      'text`Hi ${i.a}` ?? 1': '=Hi {{ $json.a }}',
      "concat(...[false, text`#${i.a}`, 'x'].filter(Boolean))": "={{ ['#', $json.a].join('') + 'x' }}",
      "[[1].length && is.number.gt(i.a, 1)].filter(Boolean).length + ''": '1',
      "((given) => (typeof given === 'function' ? given() : given))(i.a)": '={{ $json.a }}',
      "(({ a: { b } = {} }, mark = '!') => concat(b, mark))(i)": "={{ $json.a.b + '!' }}",
      'i.a?.b': '={{ $json.a.b }}',
      "js`${i.a?.b.c?.[0]} ?? 'none'`": "={{ $json.a?.b.c?.[0] ?? 'none' }}",
      'typeof undeclared': 'undefined',
      '[text`a${i.a}`].concat(text`${i.b}`).flat().at(-1)': '={{ $json.b }}',
      "new Map().set('a', i.a).get('a')": '={{ $json.a }}',
      '((a, b) => concat(a, b)).bind(null, i.a).call(null, i.b)': '={{ $json.a + $json.b }}',
      "Function.prototype.bind.apply(Function.prototype.call, [/a/.test])(/a/, 'a')": true,
      'js`"${3}px" + ${i.a}`': '={{ "3px" + $json.a }}',
      "`For ${env('shop')} `.trim()": 'For __env.shop__',
      'String((a, b = 1) => (a ? a.f(b) : !b))': '(a, b = 1) => a ? a.f(b) : !b',
    };
    const sources = Object.keys(values).map((value, at) => [`templates/t${at}.ts`, template(value)]);
    const cwd = folderWith(Object.fromEntries(sources));
    expect(flowlatch(['build', '--no-lint'], { cwd }).stderr).toBe('');
    expect(sources.map((_, at) => valueIn(cwd, `t${at}`))).toEqual(Object.values(values));
  });
});

const items = manual().code('In', 'return [];');
const built = (fields) => () => workflow('W', items.set('Out', fields));

describe('without build', () => {
  const tier = (vip) => (vip ? 'gold' : 'basic');
  const helpers = { tierOf: (item) => tier(item.vip), orNone: (name = 'none') => name };

  test.each([
    (i) => ({ v: i.vip ? 'gold' : 'basic' }),
    (i) => ({ v: i.name ?? 'none' }),
    ({ name = 'none' }) => ({ name }),
    (_, $) => ({ v: $('In').kind === 'a' }),
    (i) => {
      const { vip } = i.body;
      return { v: !vip };
    },
    (i) => ({ v: i.name.trim() }),
    (i) => ({ v: 'name' in i }),
    (i) => ({ v: tier(i.vip) }),
    (i) => ({ v: helpers.tierOf(i) }),
    (i) => ({ v: helpers.orNone(i.name) }),
    (i) => ({ v: Boolean(i.vip) }),
    (i) => ({ v: [i.a, i.b].filter(Boolean)[0] }),
    (i) => ({ v: [i.a, i.b].map((one) => one ?? 0)[0] }),
    (i) => {
      const orZero = (count) => count ?? 0;
      return { v: orZero(i.count) };
    },
    (i) => ({ v: ['a', 'b'].includes(i.kind) }),
    (i) => ({ v: text`${i.name}` || 'none' }),
    (i) => ({ v: js`${i.count} > 1` ? 'many' : 'one' }),
    (i) => ({ v: is.number.gt(i.a, 1) && i.b }),
  ])('refuses %s', (fields) => {
    expect(built(fields)).toThrow(/node "Out": .*js`/);
  });

  test('leaves alone what is decided during the build', () => {
    const greeting = (name, mark = '!') => text`Hi ${name}${mark || '.'}`;
    const bound = greeting.bind(null);
    expect(built((i) => ({ a: bound(i.name), b: greeting.call(null, i.name) }))).not.toThrow();
    expect(built((i) => ({ a: process.pid ? i.a : i.b, b: greeting(i.name) }))).not.toThrow();
  });
});

test.each([...FORBIDDEN_NAMES])('a field named %s is neither read nor put in a contract', (name) => {
  expect(built((i) => ({ v: i.body[name] }))).toThrow(`reads a field named "${name}"`);
  const inner = z.object({ [name]: z.string() });
  for (const schema of [inner, z.object({ list: z.array(inner) })])
    expect(() => contract(schema)).toThrow(`has a field named "${name}"`);
});

test('a column with a forbidden name is not mapped from its namesake', () => {
  const calls = table('Calls', { caller: 'string' });
  expect(() =>
    workflow(
      'W',
      items.insert('Save', calls, (item) => item),
    ),
  ).toThrow('a field named "caller"');
});
