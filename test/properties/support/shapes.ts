// Exports that are within the limits, and that a careless algorithm would never finish.
import { fromSketch } from '../../../src/workflow/sketch.ts';
import { openAiKey } from '../../support/secrets.ts';
import { branch, chain, code, editFields, insertRow, sendMail } from '../../support/steps.ts';

const range = (size: number) => [...Array(size).keys()];
const named = (size: number, node) => Object.fromEntries(range(size).map((at) => [`N${at}`, node(at)]));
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

/** Each takes a scale, and at 1 has about 5,000 nodes or a megabyte. */
export const SHAPES: Record<string, (scale: number) => object> = {
  'a chain that adds a field at each node': (scale) =>
    chainOf(5000 * scale, (at) => keeping({ [`f${at}`]: '={{ $json.text }}' })),
  'a chain of references to its start': (scale) =>
    chainOf(5000 * scale, () => editFields({ text: "={{ $('Ask').item.json.text }}" })),
  'a chain of references far back': (scale) =>
    chainOf(5000 * scale, (at) => editFields({ text: `={{ $('N${at >> 1}').item.json.text }}` })),
  'a chain of Code': (scale) =>
    chainOf(5000 * scale, (at) => code(`return [{ json: { text: $json.text + ${at} } }];`)),
  'a chain of branches': (scale) => chainOf(5000 * scale, () => branch('={{ $json.text }}', 'equals', 'a')),
  'a chain of models': (scale) =>
    chainOf(
      5000 * scale,
      () => chain('={{ $json.text }}'),
      range(5000 * scale).map((at) => `Model > N${at}`),
    ),
  'a chain of actions': (scale) => chainOf(5000 * scale, () => sendMail("={{ $('Ask').item.json.text }}")),
  'one long loop': (scale) => chainOf(5000 * scale, () => 'noOp', ['End > Ask']),
  'loops inside loops': (scale) =>
    chainOf(5000 * scale, () => branch('={{ $runIndex < 3 }}'), [
      'End > Ask',
      ...range(2500 * scale).map((at) => `N${5000 * scale - 1 - at}:1 > N${at}`),
    ]),
  'a fan': (scale) =>
    around(
      named(5000 * scale, (at) => editFields({ [`f${at}`]: '={{ $json.text }}' })),
      range(5000 * scale).map((at) => `Ask > N${at} > End`),
    ),
  diamonds: (scale) =>
    diamonds(
      1000 * scale,
      (at) => keeping({ [`l${at}`]: '={{ $json.text }}' }),
      () => 'noOp',
    ),
  'a dense graph': (scale) =>
    dense(
      Math.round(300 * Math.sqrt(scale)),
      (at) => keeping({ [`f${at}`]: '={{ $json.text }}' }),
      (from, to) => from < to,
    ),
  'a dense loop of models': (scale) =>
    dense(
      Math.round(200 * Math.sqrt(scale)),
      () => chain(),
      () => true,
    ),
  'thousands of findings in one node': (scale) =>
    one(
      editFields(
        Object.fromEntries(
          range(5000 * scale).map((at) => [
            `f${at}`,
            at % 2 ? '{{ $json.a }}' : `={{ $('Gone ${at}').item.json.a }}`,
          ]),
        ),
      ),
    ),
  'thousands of secrets': (scale) => chainOf(5000 * scale, (at) => editFields({ key: openAiKey(`${at}`) })),
  'thousands of workflows': (scale) => range(1000 * scale).map((at) => ({ ...one('noOp'), name: `W${at}` })),
  'a megabyte of one letter': (scale) => one(editFields({ text: 'a'.repeat(1e6 * scale) })),
  'a megabyte in a name': (scale) => around({ ['a'.repeat(1e6 * scale)]: sendMail('a') }, []),
  'a megabyte of expressions': (scale) =>
    one(editFields({ text: `=${'{{ $json.text }}'.repeat(60_000 * scale)}` })),
  'a megabyte of code': (scale) =>
    one(
      code(
        `let v0 = $json.text;\n${range(40_000 * scale)
          .map((at) => `let v${at + 1} = v${at};\n`)
          .join('')}return [{ json: { text: v${40_000 * scale} } }];`,
      ),
    ),
  'deeply nested code': (scale) =>
    one(code(`return ${'['.repeat(100_000 * scale)}$json.text${']'.repeat(100_000 * scale)};`)),
  'a long sum': (scale) =>
    one(editFields({ text: `={{ $json.text${' + $json.text'.repeat(50_000 * scale)} }}` })),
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
