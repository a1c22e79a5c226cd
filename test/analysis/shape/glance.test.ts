import { expect, test } from 'vitest';
import { glanceAt, pathsIn } from '../../../src/analysis/shape/glance.ts';

const brief = (glimpses) => glimpses?.map(({ nodeName = '', fields }) => `${nodeName}:${fields.join('.')}`);

test.each([
  ['$json.a["b c"][0].trim()', [':a.b c.0']],
  [`$("A").first().json?.b + $node['B'].json.c`, ['A:b', 'B:c']],
  ['$json[key]', [':']],
  ['$now.toISO()', []],
  ['$input.all().length', undefined],
  ['$(name).item.json.a', undefined],
])('glances at %s', (source, reads) => expect(brief(glanceAt(source))).toEqual(reads));

test.each([
  ['use(items[0].json.a, item.json.b, row.json.c)', [':a', ':b']],
  ['for (const item of rows) use(item.json.a)', []],
  ['$json.a ?? $json.b', [':b']],
])('finds the paths in %s', (source, reads) => expect(brief(pathsIn(source))).toEqual(reads));
