// Exports that are within the limits, and that a careless algorithm would never finish.
import { fromSketch } from '../../../src/nodes/sketch.ts';
import {
  agent,
  batches,
  branch,
  chain,
  code,
  editFields,
  insertRow,
  runsWorkflow,
  sendMail,
} from '../../support/nodes.ts';
import { openAiKey } from '../../support/secrets.ts';

const range = (size: number) => [...Array(size).keys()];
const named = (size: number, node) => Object.fromEntries(range(size).map((at) => [`N${at}`, node(at)]));
const lines = (size: number, write: (at: number) => string) => range(size).map(write).join('\n');
const line = (size: number) =>
  range(size)
    .map((at) => `N${at}`)
    .join(' > ');

/** `Ask` calls a model, and `Save` and `Send` take what reaches `End`. */
function around(nodes, routes: string[], rest?) {
  const ends = {
    End: 'noOp',
    Save: insertRow({ a: '={{ $json.text }}' }),
    Send: sendMail('={{ $json.text }}'),
  };
  return fromSketch({
    nodes: { Start: 'manualTrigger', Model: 'lmChatOpenAi', Ask: chain(), ...nodes, ...ends },
    routes: ['Model > Ask', 'Start > Ask', 'End > Save > Send', ...routes],
    rest,
  });
}

const chainOf = (size: number, node, more: string[] = []) =>
  around(named(size, node), [`Ask > ${line(size)} > End`, ...more]);
const one = (node) => chainOf(1, () => node);
const keeping = (fields) => editFields(fields, { includeOtherFields: true });

function diamonds(size: number, left, right) {
  const sides = range(size).flatMap((at) => [
    [`L${at}`, left(at)],
    [`R${at}`, right(at)],
  ]);
  const routes = range(size).flatMap((at) => {
    const next = at + 1 < size ? `N${at + 1}` : 'End';
    return [`N${at} > L${at} > ${next}`, `N${at}:1 > R${at} > ${next}`];
  });
  const forks = named(size, (at) => branch(`={{ $json.f${at} }}`));
  return around({ ...forks, ...Object.fromEntries(sides) }, ['Ask > N0', ...routes]);
}

function dense(size: number, node, isJoined: (from: number, to: number) => boolean) {
  const routes = range(size).flatMap((from) =>
    range(size).flatMap((to) => (isJoined(from, to) ? `N${from} > N${to}` : [])),
  );
  return around(named(size, node), ['Ask > N0', `N${size - 1} > End`, ...routes]);
}

/** Most have about 5,000 nodes or a megabyte. */
export const SHAPES: Record<string, () => object> = {
  'a chain that adds a field at each node': () =>
    chainOf(5000, (at) => keeping({ [`f${at}`]: '={{ $json.text }}' })),
  'a chain of references far back': () =>
    chainOf(5000, (at) => editFields({ text: `={{ $('N${at >> 1}').item.json.text }}` })),
  'a chain of models': () =>
    chainOf(
      5000,
      () => chain('={{ $json.text }}'),
      range(5000).map((at) => `Model > N${at}`),
    ),
  'one long loop': () => chainOf(5000, () => 'noOp', ['End > Ask']),
  'loops inside loops': () =>
    chainOf(5000, () => branch('={{ $runIndex < 3 }}'), [
      'End > Ask',
      ...range(2500).map((at) => `N${4999 - at}:1 > N${at}`),
    ]),
  'a fan': () =>
    around(
      named(5000, (at) => editFields({ [`f${at}`]: '={{ $json.text }}' })),
      range(5000).map((at) => `Ask > N${at} > End`),
    ),
  diamonds: () =>
    diamonds(
      1000,
      (at) => keeping({ [`l${at}`]: '={{ $json.text }}' }),
      () => 'noOp',
    ),
  'a dense graph': () =>
    dense(
      300,
      (at) => keeping({ [`f${at}`]: '={{ $json.text }}' }),
      (from, to) => from < to,
    ),
  'a dense loop of models': () =>
    dense(
      200,
      () => chain(),
      () => true,
    ),
  'thousands of findings in one node': () =>
    one(
      editFields(
        Object.fromEntries(
          range(5000).map((at) => [
            `f${at}`,
            at % 2 ? '{{ $json.a }}' : `={{ $('Gone ${at}').item.json.a }}`,
          ]),
        ),
      ),
    ),
  'thousands of secrets': () => chainOf(5000, (at) => editFields({ key: openAiKey(`${at}`) })),
  'a megabyte of one letter': () => one(editFields({ text: 'a'.repeat(1e6) })),
  'a megabyte in a name': () => around({ ['a'.repeat(1e6)]: sendMail('a') }, []),
  'a megabyte in the Reset of a loop': () =>
    chainOf(1, () => batches(`={{ $json.${'a'.repeat(1e6)} }}`), ['N0:1 > Ask']),
  'a Python string that never ends': () =>
    one(code('', { language: 'pythonNative', pythonCode: "'\\".repeat(500_000) })),
  'a chain of loops that may reset': () =>
    around(
      named(4000, (at) => (at % 2 ? editFields({ [`f${at - 1}`]: 'a' }) : batches(`={{ $json.f${at} }}`))),
      [
        'Ask > N0',
        ...range(2000).flatMap((at) => [
          `N${2 * at}:1 > N${2 * at + 1} > N${2 * at}`,
          `N${2 * at} > ${at < 1999 ? `N${2 * at + 2}` : 'End'}`,
        ]),
      ],
    ),
  'a megabyte of expressions': () => one(editFields({ text: `=${'{{ $json.text }}'.repeat(60_000)}` })),
  'a megabyte of code': () =>
    one(
      code(
        `let v0 = $json.text;\n${range(40_000)
          .map((at) => `let v${at + 1} = v${at};\n`)
          .join('')}return [{ json: { text: v40000 } }];`,
      ),
    ),
  'code that doubles a value': () =>
    one(
      code(
        `const v0 = $json.text; ${lines(1000, (at) => `const v${at + 1} = { a: v${at}, b: v${at} };`)} return [{ json: v1000 }];`,
      ),
    ),
  'functions that each call the next twice': () =>
    one(
      code(
        `${lines(1000, (at) => `function f${at}(x) { return f${at + 1}(x) + f${at + 1}(x); }`)} return [{ json: { text: f0($json.text) } }];`,
      ),
    ),
  'code with many tests': () =>
    one(
      code(
        `const out = {}; ${lines(10_000, (at) => `if ($json.text === '${at}') out.f${at} = $json.text; else if (out.f${at}) return [{ json: out }];`)} return [{ json: out }];`,
      ),
    ),
  'nested loops in code': () =>
    one(
      code(
        `let v = $json.text; ${lines(100, (at) => `for (const x${at} of [v]) {`)} v = [v, x0]; ${'}'.repeat(100)} return [{ json: { text: v } }];`,
      ),
    ),
  'a Switch with many rules on a loop': () => {
    const values = range(3000).map((at) => branch('={{ $json.text }}', 'equals', `${at}`).parameters);
    return chainOf(
      1,
      () => ({ type: 'switch', parameters: { rules: { values } } }),
      values.map((_, at) => `N0:${at} > Ask`),
    );
  },
  'agents that are tools of agents': () =>
    around({ ...named(5000, () => 'agentTool'), Boss: agent() }, [
      `${line(5000)} > Boss`,
      'Start > Boss',
      'Model > Boss',
      ...range(5000).map((at) => `Model > N${at}`),
    ]),
  'workflows that each run the next': () =>
    range(2000).map((at) => ({
      ...around({ Entry: 'executeWorkflowTrigger', Next: runsWorkflow(`w${at + 1}`) }, [
        'Entry > Next > Ask',
      ]),
      id: `w${at}`,
    })),
  'nodes that share one name': () => ({
    nodes: range(5000).map(() => ({ name: 'Call', type: 'n8n-nodes-base.httpRequest', parameters: {} })),
    connections: {},
  }),
  'a long sum of missing fields': () =>
    one(editFields({ text: `={{ 0${' + $json.gone'.repeat(50_000)} }}` })),
  'code that reads many fields': () => one(code(lines(20_000, (at) => `const v${at} = $json.f${at};`))),
  'absurd numbers': () => {
    const json = chainOf(
      3,
      (at) => ({
        type: ['switch', 'merge', 'splitInBatches'][at],
        parameters: {
          mode: at ? 'append' : 'expression',
          numberOutputs: 1e9,
          numberInputs: 1e9,
          batchSize: 1e308,
        },
      }),
      ['N0:5000 > 4294967296:N1'],
    );
    for (const [at, node] of (json.nodes as object[]).entries())
      Object.assign(node, {
        position: [at % 2 ? 1e308 : -1e308, 1e15 * at],
        typeVersion: 1e308,
        maxTries: 1e308,
        retryOnFail: true,
      });
    return json;
  },
};
