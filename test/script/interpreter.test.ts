// The interpreter, seen through the rules that rest on it.
import { expect, test } from 'vitest';
import { findingsOf } from '../support/lint.ts';
import { afterModel, branch, code, insertRow } from '../support/nodes.ts';

const Save = insertRow({ kind: '={{ $json.kind }}' });
const Valid = branch('={{ $json.valid }}');
const severities = (source, route = 'Ask > Work > Save') =>
  findingsOf('unchecked-model-output', afterModel({ Work: code(source), Valid, Save }, [route])).map(
    ({ severity }) => severity,
  );

test.each([
  'const o = {}; o.a = {}; o.a.b = $json.text; return {kind: o.a.b}',
  'const a = []; a[0] = $json.text; return {kind: a[0]}',
  'let k; ({text: k} = $json); return {kind: k}',
  'const f = () => $json.text; const g = {f}; return {kind: g.f()}',
  'return {kind: await Promise.resolve($json.text)}',
  'return {kind: await new Promise(r => r($json.text))}',
  "return Object.fromEntries([['kind', $json.text]])",
  "const s = $getWorkflowStaticData('global'); s.k = $json.text; return {kind: s.k}",
  'function f(){return arguments[0]} return {kind: f($json.text)}',
  'return {kind: Buffer.from($json.text).toString()}',
  "if (!$json.text) throw new Error('x'); return {kind: $json.text}",
  "if (typeof $json.text !== 'string') throw 1; return {kind: $json.text}",
  'const valid = true; return {valid, kind: $json.text}',
  "const o = {}; const set = (k, v) => {o[k] = v}; set('kind', $json.text); return o",
  'return [$json].map(({text}) => ({kind: text}))',
  "var k = 'a'; if (x){var k = $json.text} return {kind: k}",
  "const o = {}; Object.defineProperty(o, 'kind', {value: $json.text, enumerable: true}); return o",
  "const o = {}; Reflect.set(o, 'kind', $json.text); return o",
  'let k; label: for (;;){k = $json.text; break label} return {kind: k}',
  'const a = [1]; a.fill($json.text); return {kind: a[0]}',
  "const p = new URLSearchParams(); p.append('a', $json.text); return {kind: p.toString()}",
  'const j = JSON.parse($json.text); if (j.other !== 1) console.log(1); return j',
  "return {kind: $evaluateExpression('{{ $json.text }}')}",
  "return {kind: $jmespath($json, 'text')}",
  "const r = JSON.parse($json.text); function validate(x){ if (!['a'].includes(x.kind)) throw 1 } return r",
  "try{ const r = JSON.parse($json.text); if (r.kind !== 'a') throw 1 }catch{}; return {kind: $json.text}",
])('follows a reply through %s', (source) => expect(severities(source)).toEqual(['error']));

test.each([
  "let k = $json.text; k = 'x'; return {kind: k}",
  'return {kind: $json.text.length}',
  "const o = {kind: $json.text}; o.kind = 'x'; return o",
  "function f(x){return 'a'} return {kind: f($json.text)}",
  "return {kind: /urgent/.test($json.text)?'u': 'n'}",
  "const {z} = require('zod'); const r = z.object({kind: z.enum(['a'])}).parse(JSON.parse($json.text)); return r",
  "const r = JSON.parse($json.text); for (const k of ['kind']) if (!(k in r)) throw 1; return r",
  "const r = JSON.parse($json.text); ['kind'].forEach(k => {if (!r[k]) throw 1}); return r",
  "const r = JSON.parse($json.text); switch (r.kind){case 'a': case 'b': break; default: throw 1} return r",
  "const assert = require('assert'); const r = JSON.parse($json.text); assert(['a'].includes(r.kind)); return r",
])('sees no unchecked reply after %s', (source) => expect(severities(source)).toEqual([]));

test.each([
  "const r = JSON.parse($json.text); const missing = ['kind'].filter(k => !(k in r)); return {...r, valid: missing.length === 0}",
  "const r = JSON.parse($json.text); return {...r, valid: ['kind', 'b'].every(k => typeof r[k] === 'string')}",
  "const r = JSON.parse($json.text); const errs = []; for (const k of ['kind']) if (!r[k]) errs.push(k); return {...r, valid: !errs.length}",
  'const r = JSON.parse($json.text); let valid = true; if (!r.kind) valid = false; return {...r, valid}',
  "const Ajv = require('ajv'); const check = new Ajv().compile({}); const r = JSON.parse($json.text); return {...r, valid: check(r)}",
  "const {z} = require('zod'); const p = z.object({}).safeParse(JSON.parse($json.text)); return {kind: p.data?.kind, valid: p.success}",
  'const r = JSON.parse($json.text); return {...r, valid: Boolean(r.kind && r.b)}',
  "const r = JSON.parse($json.text); return {...r, valid: new Set(['a']).has(r.kind)}",
])('takes the verdict of %s', (source) => {
  expect(severities(source, 'Ask > Work > Valid > Save')).toEqual([]);
  expect(severities(source, 'Ask > Work > Save')).toEqual(['error']);
});

test('is in doubt about a method that keeps the reply in `this`', () => {
  expect(
    severities('const box = { put(x) { this.kept = x } }; box.put($json.text); return { kind: box.kept }'),
  ).toEqual(['warning']);
});

test.each([
  'globalThis.fetch(u)',
  "const g = globalThis; g['fe'+'tch'](u)",
  "this['hel'+'pers'].httpRequest({})",
  'Reflect.get(this, k)',
  "const {constructor: C} = () => {}; C('x')()",
  "[].map.constructor('x')()",
  'setTimeout(() => fetch(u))',
  'return []; fetch(u)',
  "new Function('x')",
  "(0, eval)('x')",
  "require.call(null, 'fs')",
  "const r = require; r('fs')",
  "module.require('fs')",
  "process.mainModule.require('fs')",
  'await this.executeWorkflow({})',
  "require('fs/promises')",
  "const F = Function; F('x')()",
  "Object.getPrototypeOf(async() => {}).constructor('x')",
])('finds the way out in %s', (source) => {
  expect(findingsOf('external-action', { nodes: { Work: code(source) } })).toHaveLength(1);
});
