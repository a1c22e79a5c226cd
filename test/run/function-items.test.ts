import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { fields, lab } from '../support/lab.ts';

// As seen in n8n 2.40.7.
test.each([
  ['function', 'return items.map(({ json }) => ({ json: { ...json, b: "B" } }))', null],
  ['function', 'return [{ b: "B" }]', null],
  ['function', 'items[0].json.b = "B"; return items', 'B'],
  ['functionItem', 'return { ...item, b: "B" }', null],
  ['functionItem', 'item.b = "B"; return item', 'B'],
])("$('…') after %s with %s", async (type, functionCode, named) => {
  const reads = {
    json: '$json.b',
    item: "$('F').item.json.b",
    first: "$('F').first().json.b",
    older: "$node['F'].json.b",
  };
  const settings = fields(
    Object.fromEntries(Object.entries(reads).map(([name, read]) => [name, `={{ ${read} }}`])),
  );
  const draft = lab().put('F', type, { functionCode }).put('R', 'set', settings);
  const { route } = await run(draft.wire('Synthetic Input', 0, 'F').wire('F', 0, 'R').json);
  expect(route.at(-1)!.outputs[0]).toEqual([{ json: 'B', item: named, first: named, older: 'B' }]);
});
