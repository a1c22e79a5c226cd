import { expect, test } from 'vitest';
import { withReferencesRenamed } from '../../src/compare/references.ts';
import { changesOf } from '../support/compare.ts';

const code = (jsCode, settings = {}) => ({ type: 'code', parameters: { jsCode }, ...settings });
const outline = (before, after) =>
  changesOf(before, after).map(({ kind, node, from }) => [kind, node, from].filter(Boolean).join(' '));

test.each([
  ["$('A').item", String.raw`$('It\'s B').item`],
  ['$("A") + $items("A", 0) + $node["A"]', `$("It's B") + $items("It's B", 0) + $node["It's B"]`],
  ['$node.A.json', `$node["It's B"].json`],
  ['_(`A`)', "_(`It's B`)"],
  ["$('AA') + $json.A + 'A' + $node.AB", "$('AA') + $json.A + 'A' + $node.AB"],
])('renames the references in %s', (text, expected) => {
  expect(withReferencesRenamed(text, (name) => (name === 'A' ? "It's B" : undefined))).toBe(expected);
});

test('a rename, with its references, connections and pinned data, is one change', () => {
  const named = (name) => ({
    nodes: { [name]: 'noOp', Use: code(`// from $('${name}')\nreturn $node["${name}"].json;`) },
    routes: [`${name} > Use`],
    rest: { pinData: { [name]: [{ json: {} }] } },
  });
  expect(outline(named('Input'), named('constructor'))).toEqual(['renamed constructor Input']);
});

test('an edit beside a rewritten reference shows only the edit', () => {
  const named = (name, last) => ({ nodes: { [name]: 'noOp', Use: code(`$('${name}');\n${last}`) } });
  const { lines } = changesOf(named('A', 'one()'), named('B', 'two()')).find(({ lines }) => lines);
  expect(lines.filter(({ before, after }) => !before || !after).map(({ text }) => text)).toEqual([
    'one()',
    'two()',
  ]);
});

test('a reference that now names another node is a change', () => {
  const nodes = (name) => ({ nodes: { A: 'noOp', B: 'noOp', Use: code(`$('${name}')`) } });
  expect(outline(nodes('A'), nodes('B'))).toEqual(['changed Use']);
});

test('an id follows a node that was renamed and rewritten', () => {
  expect(outline({ nodes: { A: code('a', { id: '1' }) } }, { nodes: { B: code('b', { id: '1' }) } })).toEqual(
    ['renamed B A', 'changed B'],
  );
});

test('ids that have moved along to other nodes mislead nothing', () => {
  const before = { nodes: { A: code('a', { id: '1' }), B: code('b', { id: '2' }) } };
  const after = {
    nodes: { New: code('n', { id: '1' }), A: code('a', { id: '2' }), B: code('b', { id: '3' }) },
  };
  expect(outline(before, after).sort()).toEqual(['added New']);
});

test('two nodes that swap names', () => {
  const nodes = (first, second) => ({
    nodes: { [first]: code('a', { id: '1' }), [second]: code('b', { id: '2' }) },
  });
  expect(outline(nodes('A', 'B'), nodes('B', 'A')).sort()).toEqual(['renamed A B', 'renamed B A']);
});

test("a node that takes a removed node's name", () => {
  const kept = code('b', { id: '2', position: [0, 0] });
  expect(outline({ nodes: { A: code('a'), B: kept } }, { nodes: { A: kept } })).toEqual([
    'renamed A B',
    'removed A (old)',
  ]);
});

test('with no id, a node in the same place is the same only if it is much alike', () => {
  const chain = (name, jsCode) => ({
    nodes: { Start: 'manualTrigger', [name]: code(jsCode) },
    routes: [`Start > ${name}`],
  });
  expect(outline(chain('A', 'return one + two'), chain('B', 'return one + three'))).toEqual([
    'renamed B A',
    'changed B',
  ]);
  expect(outline(chain('A', 'return one + two'), chain('B', 'throw it'))).toEqual([
    'added B',
    'removed A',
    'rewired Start',
  ]);
});

test('a chain of 5,000 nodes, all renamed', () => {
  const chain = (prefix) => {
    const names = Array.from({ length: 5000 }, (_, at) => `${prefix}${at}`);
    return { nodes: Object.fromEntries(names.map((name) => [name, 'noOp'])), routes: [names.join(' > ')] };
  };
  const changes = changesOf(chain('a'), chain('b'));
  expect(
    changes.filter(({ kind, node, from }) => kind === 'renamed' && node.slice(1) === from.slice(1)),
  ).toHaveLength(5000);
  expect(changes).toHaveLength(5000);
});
