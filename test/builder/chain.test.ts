import { describe, expect, test } from 'vitest';
import {
  anyOf,
  cast,
  chatModel,
  connect,
  is,
  join,
  manual,
  merge,
  note,
  open,
  start,
  subNode,
  untyped,
  workflow,
} from '../../src/builder/index.ts';
import { builtInTypes } from '../../src/nodes/catalog/catalog.ts';
import { nodeNamed, routesOf } from '../support/builder.ts';

const input = manual('T').set('In', { n: 1, ok: true, word: 'a' });
const step = (name) => (chain) => chain.node(name, 'noOp@1');
const routes = (ends) => routesOf(workflow('W', ends)).slice(1).sort();

describe('routes', () => {
  test('a branch that two outputs share is built once', () => {
    const shared = step('S');
    const second = (chain) => chain.if('B', (item) => item.ok, { true: shared, false: open });
    expect(routes(input.if('A', (item) => item.ok, { true: shared, false: second }))).toEqual([
      'A:0 > 0:S',
      'A:1 > 0:B',
      'B:0 > 0:S',
      'In:0 > 0:A',
    ]);
  });

  test('an inner branch can join a chain of the outer one', () => {
    const outer = (chain) => {
      const first = chain.node('F', 'noOp@1');
      return first.to((inner) => join(inner.node('G', 'noOp@1'), first).node('H', 'noOp@1'));
    };
    expect(routes(input.to(outer))).toEqual(['F:0 > 0:G', 'F:0 > 0:H', 'G:0 > 0:H', 'In:0 > 0:F']);
  });

  test('Switch has an output for each case', () => {
    const fork = input.switch(
      'S',
      { big: (item) => is.number.gt(item.n, 9), error: (item) => item.ok },
      { otherwise: true },
    );
    const built = workflow(
      'W',
      fork.to({
        big: open,
        error: (chain) => chain.set('E', (item) => ({ n: item.n })),
        otherwise: step('O'),
      }),
    );
    expect(routesOf(built).slice(2)).toEqual(['S:1 > 0:E', 'S:2 > 0:O']);
    expect(nodeNamed(built, 'S').parameters.options).toEqual({ fallbackOutput: 'extra' });
    expect(nodeNamed(built, 'E').parameters.assignments.assignments[0].type).toBe('number');
    expect(() => workflow('W', fork.leaveOpen('big', 'error'))).toThrow(
      'its "otherwise" output leads nowhere',
    );
  });

  test('Merge takes its inputs in order', () => {
    const built = workflow('W', merge('M', [step('A')(input), step('B')(input), input]));
    expect(
      routesOf(built)
        .filter((route) => route.endsWith('M'))
        .sort(),
    ).toEqual(['A:0 > 0:M', 'B:0 > 1:M', 'In:0 > 2:M']);
    expect(nodeNamed(built, 'M').parameters).toEqual({ numberInputs: 3 });
  });

  test('every end of a loop leads back to it, and the chain goes on from done', () => {
    const body = (batch) => batch.if('I', (item) => item.ok, { true: step('A'), false: (rest) => rest });
    expect(routes(step('D')(input.loop('L', body)))).toEqual([
      'A:0 > 0:L',
      'I:0 > 0:A',
      'I:1 > 0:L',
      'In:0 > 0:L',
      'L:0 > 0:D',
      'L:1 > 0:I',
    ]);
  });

  test('a branch for On Error takes the error output', () => {
    const built = workflow('W', step('Next')(input.code('C', 'return []', { onError: step('Failed') })));
    expect(routesOf(built).slice(2)).toEqual(['C:0 > 0:Next', 'C:1 > 0:Failed']);
    expect(nodeNamed(built, 'C').onError).toBe('continueErrorOutput');
    expect(() => workflow('W', step('X')(input.on('error')))).toThrow("set onError: 'continueErrorOutput'");
  });

  test('a loop needs backTo', () => {
    const again = (chain) => chain.node('A', 'noOp@1').to(again);
    expect(() => input.to(again)).toThrow('use backTo()');
    const twice = step('A');
    expect(() => workflow('W', [input.to(twice), twice(input)])).toThrow('another node has this name');
    expect(routes(step('A')(input).backTo('In'))).toEqual(['A:0 > 0:In', 'In:0 > 0:A']);
    expect(() => workflow('W', input.backTo('Gone'))).toThrow('no node is named "Gone"');
  });

  test('sub-nodes are attached by their kind, and anything by connect', () => {
    const tools = [
      subNode('Sum', 'toolCalculator@1'),
      subNode('Mail', 'gmailTool@2.1', { toolDescription: 'Sends' }),
    ];
    const model = [chatModel('Groq', 'a', { name: 'M1' }), chatModel('Groq', 'b', { name: 'M2' })];
    const ends = [
      input.node('Agent', 'agent@3', { needsFallback: true }, { model, tools }),
      start('X', untyped('pkg.x', 2)),
      connect('X', 'Agent', { kind: 'ai_new' }),
    ];
    expect(routesOf(workflow('W', ends)).filter((route) => route.includes('('))).toEqual([
      'M1:0 > 0:Agent (ai_languageModel)',
      'M2:0 > 1:Agent (ai_languageModel)',
      'Sum:0 > 0:Agent (ai_tool)',
      'Mail:0 > 0:Agent (ai_tool)',
      'X:0 > 0:Agent (ai_new)',
    ]);
  });

  test('names that JavaScript knows are only names', () => {
    const built = workflow(
      'W',
      manual('__proto__')
        .set('constructor', { a: 1 })
        .set('toString', (_, $) => ({ valueOf: $('constructor').a })),
    );
    expect(routesOf(built)).toEqual(['__proto__:0 > 0:constructor', 'constructor:0 > 0:toString']);
    expect(nodeNamed(built, 'toString').parameters.assignments.assignments[0]).toMatchObject({
      name: 'valueOf',
      type: 'number',
    });
  });

  test('a chain of 5,000 nodes and a hundred diamonds build', () => {
    let chain = input;
    for (let at = 0; at < 5000; at++) chain = chain.set(`S${at}`, (_, $) => ({ ok: $('In').ok }));
    for (let at = 0; at < 100; at++) chain = join(step(`L${at}`)(chain), step(`R${at}`)(chain));
    expect(workflow('W', chain).nodes).toHaveLength(5202);
  });
});

describe('nodes', () => {
  const parametersOf = (chain) => workflow('W', chain).nodes.at(-1).parameters;

  test('Edit Fields states the type of each field', () => {
    const coded = input.code('C', '', { returns: { deep: { n: 'number' }, loose: 'object' } });
    const { assignments, options } = parametersOf(
      coded.set('S', (item) => ({
        ...item,
        n: item.deep.n,
        any: item.loose.x,
        cast: cast.boolean(item.loose.x),
        'a.b': [1],
      })),
    );
    expect(assignments.assignments.map(({ name, type }) => `${name} ${type}`)).toEqual([
      'deep object',
      'loose object',
      'n number',
      'any string',
      'cast boolean',
      'a.b array',
    ]);
    expect(options).toEqual({ dotNotation: false });
  });

  test('after a join, only the fields of both routes can be read', () => {
    const joined = join(input.set('A', { both: 1, one: 1 }), input.set('B', { both: 2 }));
    expect(() => parametersOf(joined.set('S', (item) => ({ x: item.one })))).toThrow(
      'no field "one": it has both',
    );
  });

  test('conditions are written as the editor writes them', () => {
    const { conditions } = parametersOf(
      input.filter('F', (item) => anyOf(item.ok, is.string.equals(item.word, '=x')), { ignoreCase: true }),
    );
    expect(conditions).toMatchObject({
      combinator: 'or',
      options: { caseSensitive: false, typeValidation: 'strict', version: 2 },
      conditions: [
        { leftValue: '={{ $json.ok }}', operator: { type: 'boolean', operation: 'true', singleValue: true } },
        {
          leftValue: '={{ $json.word }}',
          rightValue: '==x',
          operator: { type: 'string', operation: 'equals' },
        },
      ],
    });
    expect(() => parametersOf(input.filter('F', (item) => item.word === 'a'))).toThrow(
      'cannot work on it during the build',
    );
    expect(() => parametersOf(input.filter('F', (item) => item.word))).toThrow('is.string');
  });

  test('an unknown type, version or choice is refused', () => {
    expect(() => parametersOf(input.node('N', 'gmail@9'))).toThrow('use untyped()');
    expect(() => parametersOf(input.node('N', 'gmail@2.1', { operation: 'burn' }))).toThrow(
      'its operation must be one of',
    );
    expect(() => parametersOf(input.node('N', 'httpRequest@4.2', { options: { timeout: '5' } }))).toThrow(
      '"options.timeout" must be a number',
    );
  });

  test('a note keeps its text', () => {
    expect(parametersOf(note('N', '=# {{ Title }}', { color: 4 }))).toEqual({
      content: '=# {{ Title }}',
      color: 4,
    });
  });

  const providers = builtInTypes().flatMap((type) => /\.lmChat(.*)/.exec(type)?.[1] ?? []);
  test.each(providers)('%s gives a chat model in one line', (provider) => {
    const [node] = workflow('W', chatModel(provider, 'some-model', { credential: 'Ours' })).nodes;
    expect(JSON.stringify(node.parameters)).toContain('"some-model"');
    expect(Object.values(node.credentials)).toEqual([{ id: null, name: 'Ours' }]);
  });
});
