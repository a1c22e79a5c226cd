import { describe, expect, test } from 'vitest';
import { maxModelCalls } from '../../../src/analysis/loops/model-calls.ts';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { workflowOf } from '../../support/lint.ts';
import {
  batches,
  chain,
  chainWith,
  code,
  condition,
  editFields,
  ifNode,
  runsWorkflow,
} from '../../support/nodes.ts';

const callsOf = (nodes, ...routes) =>
  maxModelCalls(
    workflowOf({ nodes: { Start: 'manualTrigger', A: chain(), B: chain(), C: chain(), ...nodes }, routes }),
  );

describe('routes', () => {
  const merge = (mode) => ({ Merge: { type: 'merge', parameters: { mode } } });
  const fork = ['Start > A > Merge > C', 'Start > B > 1:Merge'];
  test.each([
    ['steps add', {}, ['Start > A > B'], 2],
    ['branches are exclusive', { If: 'if' }, ['Start > If > A > B', 'If:1 > C'], 2],
    ['fan-outs add', {}, ['Start > A > C', 'Start > B > C'], 4],
    ['a Merge that appends passes both on', merge('append'), fork, 4],
    ['a Merge that combines passes one on', merge('combine'), fork, 3],
    ['triggers are exclusive', { Hook: 'webhook' }, ['Start > A', 'Hook > B > C'], 2],
    ['a disabled node calls nothing', { A: chainWith({ disabled: true }) }, ['Start > A > B'], 1],
    ['each batch is handed out once', { L: batches() }, ['Start > L:1 > A > L > B'], 2],
    ['also when nested', { L: batches(), M: batches() }, ['Start > L:1 > M:1 > A > M > B > L > C'], 3],
    ['polling is free', { If: 'if', Wait: 'wait' }, ['Start > A > Wait > If > B', 'If:1 > Wait'], 2],
    ['a call beside a loop is not', { If: 'if', Wait: 'wait' }, ['Start > Wait > If:1 > Wait > A'], Infinity],
    ['a condition bounds nothing', { If: 'if' }, ['Start > A > If:1 > A'], Infinity],
  ])('%s', (_, nodes, routes, calls) => expect(callsOf(nodes, ...routes)).toBe(calls));

  test('counts a hundred diamonds and a long chain without walking each route', () => {
    const steps = [...Array(2000).keys()];
    const nodes = Object.fromEntries(
      steps.flatMap((at) => [
        [`If${at}`, 'if'],
        [`Ask${at}`, chain()],
      ]),
    );
    const routes = steps.flatMap((at) => [`If${at} > Ask${at} > If${at + 1}`, `If${at}:1 > If${at + 1}`]);
    expect(callsOf({ ...nodes, If2000: 'noOp' }, 'Start > If0', ...routes)).toBe(2000);
  });
});

describe('settings', () => {
  const subNodes = {
    M: 'lmChatOpenAi',
    N: 'lmChatAnthropic',
    Tool: 'toolCalculator',
    Helper: 'agentTool',
    Parser: { type: 'outputParserStructured', parameters: { autoFix: true } },
  };
  const agent = (maxIterations) => ({ type: 'agent', parameters: { options: { maxIterations } } });
  test.each([
    ['Retry On Fail', chainWith({ retryOnFail: true }), [], 3],
    ['at most five tries', chainWith({ retryOnFail: true, maxTries: 50 }), [], 5],
    ['a fallback model', chainWith({}, { needsFallback: true }), ['N > 1:A'], 2],
    [
      'a repair on each try',
      chainWith({ retryOnFail: true }, { hasOutputParser: true }),
      ['N > Parser > A'],
      6,
    ],
    ['a parser that is switched off', chain(), ['N > Parser > A'], 1],
    ['an agent without tools', agent(undefined), [], 10],
    ['an agent with one', agent(undefined), ['Tool > A'], 10],
    ['an agent that asks another', agent(3), ['N > Helper > A'], Infinity],
    ['a computed limit', agent('={{ $json.rounds }}'), ['Tool > A'], Infinity],
  ])('%s', (_, A, routes, calls) =>
    expect(callsOf({ ...subNodes, A }, 'Start > A', 'M > A', ...routes)).toBe(calls),
  );
});

describe('sub-workflows', () => {
  const Called = 'executeWorkflowTrigger';
  test('counts an inline one', () => {
    const workflowJson = JSON.stringify(
      fromSketch({ nodes: { Called, X: chain(), Y: chain() }, routes: ['Called > X > Y'] }),
    );
    const Run = { type: 'executeWorkflow', parameters: { source: 'parameter', workflowJson } };
    expect(callsOf({ Run }, 'Start > A > Run')).toBe(3);
  });

  test('counts a branch of its own, unless that leads back to the caller', () => {
    const nodes = { Called, Run: runsWorkflow('={{ $workflow.id }}') };
    expect(callsOf(nodes, 'Start > A > Run', 'Called > B')).toBe(2);
    expect(callsOf(nodes, 'Start > A > Run', 'Called > A')).toBe(Infinity);
  });
});

/** Edit Fields with fields of the type Number. */
const numbers = (fields) => ({
  type: 'set',
  parameters: {
    assignments: {
      assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: 'number' })),
    },
  },
});

describe('bounds', () => {
  const runIndex = '={{ $runIndex }}';
  test.each([
    [ifNode(condition(runIndex, 'lt', 2)), 0, 3],
    [ifNode(condition(runIndex, 'lte', '2')), 0, 4],
    [ifNode(condition(runIndex, 'gte', 2)), 1, 3],
    [ifNode(condition(runIndex, 'equals', 2)), 1, 3],
    [ifNode(condition(runIndex, 'gte', 0)), 0, Infinity],
    [ifNode(condition(runIndex, 'lt', '={{ $json.limit }}')), 0, Infinity],
    [ifNode(condition('={{ 3 > $runIndex + 1 }}')), 0, 3],
    [ifNode(condition(runIndex, 'lt', '={{ $vars.limit || 2 }}')), 0, Infinity],
    [ifNode(condition('={{ $json.valid || $runIndex >= 1 }}')), 1, 2],
    [ifNode(condition('={{ !$json.valid || $runIndex < 1 }}')), 0, Infinity],
    [ifNode([condition('={{ $json.bad }}'), condition(runIndex, 'lt', 1)]), 0, 2],
    [ifNode([condition('={{ $json.bad }}'), condition(runIndex, 'lt', 1)], 'or'), 0, Infinity],
    [
      {
        type: 'if',
        typeVersion: 1,
        parameters: { conditions: { number: [{ value1: runIndex, value2: 4 }] } },
      },
      0,
      5,
    ],
    [
      {
        type: 'switch',
        parameters: {
          rules: { values: [{ conditions: { conditions: [condition(runIndex, 'gt', 0)] } }] },
          options: { fallbackOutput: 'extra' },
        },
      },
      1,
      2,
    ],
  ])('%j, back from output %i', (Gate, output, calls) => {
    expect(callsOf({ Gate }, `Start > A > Gate:${output} > A`)).toBe(calls);
  });

  test('counts what follows the loop once', () => {
    const Gate = ifNode(condition(runIndex, 'lt', 2));
    expect(callsOf({ Gate }, 'Start > A > B > Gate > A', 'Gate:1 > C')).toBe(7);
  });

  test('needs a bound on every way round', () => {
    const nodes = { Gate: ifNode(condition(runIndex, 'lt', 2)), If: 'if' };
    expect(callsOf(nodes, 'Start > A > If > Gate > A', 'If:1 > A')).toBe(Infinity);
  });

  test.each([
    ['carried past the model', numbers({ n: '={{ $json.n + 1 }}' }), "={{ $('Count').item.json.n }}", 3],
    ['with a default', numbers({ n: '={{ ($json.n || 0) + 1 }}' }), "={{ $('Count').item.json.n }}", 3],
    [
      'in code',
      code('const n = ($json.n ?? 0) + 1;\nreturn { ...$json, n };'),
      "={{ $('Count').item.json.n }}",
      3,
    ],
    ['from $runIndex', numbers({ n: '={{ $runIndex }}' }), "={{ $('Count').item.json.n }}", 4],
    ['dropped by the model', numbers({ n: '={{ ($json.n || 0) + 1 }}' }), '={{ $json.n }}', Infinity],
    [
      'always from the start',
      numbers({ n: "={{ $('Init').item.json.n + 1 }}" }),
      "={{ $('Count').item.json.n }}",
      Infinity,
    ],
    ['reset on each turn', numbers({ n: '={{ $json.n + 1 }}' }), 0, Infinity],
    ['going down', numbers({ n: '={{ $json.n - 1 }}' }), "={{ $('Count').item.json.n }}", Infinity],
  ])('a counter %s', (_, Count, n, calls) => {
    const nodes = {
      Init: numbers({ n: 0 }),
      Count,
      Keep: numbers({ n }),
      Gate: ifNode(condition('={{ $json.n }}', 'lt', 3)),
    };
    expect(callsOf(nodes, 'Start > Init > Count > A > Keep > Gate > Count')).toBe(calls);
  });

  test('a counter that reads its own last run, against a limit that is set earlier', () => {
    const nodes = {
      Init: editFields({ most: 2 }),
      Count: numbers({ n: "={{ $('Count').isExecuted ? $('Count').last().json.n + 1 : 1 }}" }),
      Gate: ifNode(condition('={{ $json.n }}', 'lt', "={{ $('Init').first().json.most }}")),
    };
    expect(callsOf(nodes, 'Start > Init > A > Count > Gate > A')).toBe(2);
  });
});

describe('calls that the canvas does not show', () => {
  const typed = (type, parameters = {}) => ({ type, parameters });
  const paging = (pagination) =>
    typed('httpRequest', {
      method: 'POST',
      url: 'https://example.com/v1/chat/completions',
      options: { pagination: { pagination } },
    });
  const compressing = {
    A: 'chainRetrievalQa',
    M: 'lmChatOpenAi',
    C: 'retrieverContextualCompression',
    R: typed('retrieverVectorStore', { topK: 10 }),
  };
  test.each([
    ['five pages', { A: paging({ limitPagesFetched: true, maxRequests: 5 }) }, [], 5],
    ['pages without a limit', { A: paging({}) }, [], Infinity],
    ['ten documents to compress', compressing, ['R > C > A', 'M > C'], 11],
    [
      'a plan',
      { A: { ...typed('agent', { agent: 'planAndExecuteAgent' }), typeVersion: 1.6 } },
      [],
      Infinity,
    ],
    ['a workflow that was not given', { A: runsWorkflow('other') }, [], Infinity],
    [
      'a reply that is split for another model',
      { S: typed('splitOut', { fieldToSplitOut: 'list' }) },
      ['A > S > B'],
      Infinity,
    ],
  ])('%s', (_, nodes, routes, calls) => expect(callsOf(nodes, 'Start > A', ...routes)).toBe(calls));
});
