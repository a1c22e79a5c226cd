import {
  chain,
  code,
  codeForEach,
  conditions,
  CONTINUE,
  ERROR_OUTPUT,
  flow,
  insert,
  ITEMS,
  node,
  RETRY,
  set,
  table,
} from '../../run/support/nodes.ts';

/** Choices that depend on the seed alone. */
function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) % bound;
  };
  return { below, pick: (...choices) => choices[below(choices.length)], oneIn: (odds) => below(odds) === 0 };
}

const TESTS = [
  ['={{ $json.n }}', 'number.gt', 1],
  ['={{ $json.n }}', 'number.equals', 2],
  ['={{ $json.text }}', 'string.contains', 'A'],
  ['={{ $json.text }}', 'string.regex', '/^[a-b]/i'],
  ['={{ $json.text }}', 'string.notEmpty'],
  ['={{ $json.flag }}', 'boolean.true'],
  ['={{ $json.flag }}', 'boolean.false'],
  ['={{ $json.list }}', 'array.lengthGte', 1],
  ['={{ $json.inner }}', 'object.notEmpty'],
  ['={{ $json.x }}', 'string.exists'],
  ['={{ $json.x }}', 'number.lte', 2],
];

/** For each kind of node, how to make one, and how many outputs it has. */
function makers({ pick, oneIn }, earlier) {
  const read = () => `$json.${pick('n', 'text', 'flag', 'list', 'inner', 'inner.a', 'x')}`;
  const reference = () =>
    `$('${pick(...earlier)}').${pick('item', 'item', 'first()', 'last()')}.json.${pick('n', 'text')}`;
  const value = () =>
    pick(
      `={{ ${read()} }}`,
      `={{ ${reference()} }}`,
      `=<{{ ${read()} }}>`,
      `={{ ${read()} ?? $runIndex }}`,
      '7',
    );
  const filter = () =>
    conditions(oneIn(3) ? [pick(...TESTS), pick(...TESTS)] : [pick(...TESTS)], {
      combinator: pick('and', 'or'),
      typeValidation: pick('strict', 'loose'),
      caseSensitive: pick(true, false),
    });
  const older = () =>
    pick(
      {
        number: [{ value1: '={{ $json.n }}', operation: pick('larger', 'equal', 'smallerEqual'), value2: 2 }],
      },
      {
        string: [
          { value1: '={{ $json.text }}', operation: pick('notContains', 'isEmpty', 'regex'), value2: 'a' },
        ],
      },
      { boolean: [{ value1: '={{ $json.flag }}', value2: true }] },
    );
  const cells = () => ({
    text: pick('={{ $json.text }}', `=<{{ ${read()} }}>`, `={{ ${reference()} }}`),
    n: '={{ $json.n }}',
  });
  const where = () => [
    pick(
      ['n', pick('eq', 'neq', 'gte', 'lt'), pick('2', '={{ $json.n }}')],
      ['text', pick('ilike', 'like', 'isEmpty', 'neq'), 'A'],
    ),
  ];
  const kept = () => ({
    includeOtherFields: !oneIn(4),
    include: pick('all', 'all', 'selected', 'except'),
    includeFields: 'n, inner.a',
    excludeFields: 'text, inner.a',
  });
  const failing = () => pick('', '', 'if ($json.n === 2) throw new Error("two");');

  return [
    () => [
      set({ [pick('x', 'x', 'inner.z', 'x:number')]: value() }, kept(), { typeVersion: pick(3.3, 3.4, 3.5) }),
      1,
    ],
    () => [
      node(
        'set',
        {
          keepOnlySet: oneIn(3),
          values: { string: [{ name: 'x', value: value() }], number: [{ name: 'n', value: '2' }] },
        },
        { typeVersion: pick(1, 2) },
      ),
      1,
    ],
    () => [node('if', { conditions: filter() }, { typeVersion: pick(2, 2.2, 2.3) }), 2],
    () => [node('if', { conditions: older() }, { typeVersion: 1 }), 2],
    () => [
      oneIn(3)
        ? node('filter', { conditions: older() }, { typeVersion: 1 })
        : node('filter', { conditions: filter() }),
      1,
    ],
    () => [
      node('switch', {
        rules: { values: [{ conditions: filter() }, { conditions: filter() }] },
        options: { allMatchingOutputs: oneIn(2), fallbackOutput: pick('none', 'extra', 1) },
      }),
      2,
    ],
    () => [
      node('switch', {
        mode: 'expression',
        numberOutputs: 2,
        output: pick('={{ $itemIndex % 2 }}', '={{ $json.n }}'),
      }),
      2,
    ],
    () => [
      node(
        'switch',
        {
          value1: '={{ $json.n }}',
          rules: {
            rules: [
              { value2: 2, output: 1 },
              { operation: 'equal', value2: 2, output: 0 },
            ],
          },
          fallbackOutput: pick(-1, 0),
        },
        { typeVersion: pick(1, 2) },
      ),
      2,
    ],
    () => [
      node('splitOut', {
        fieldToSplitOut: pick('list', 'inner', 'inner.b', 'list, text'),
        include: pick('noOtherFields', 'allOtherFields', 'selectedOtherFields'),
        fieldsToInclude: 'n',
      }),
      1,
    ],
    () => [
      codeForEach(
        `${failing()} return ${pick('{ ...$json, x: $itemIndex }', `{ json: { ...$json, x: ${reference()} } }`, '$json.flag ? $input.item : null')}`,
      ),
      1,
    ],
    () => [
      code(
        `${failing()} return ${pick('items.slice(1)', 'items.map((i) => ({ ...i.json, x: 1 }))', '{ n: items.length }', '[...items, { json: { n: 9 } }]', '[]')}`,
      ),
      1,
    ],
    () => [chain(`=Say {{ ${read()} }}`, { typeVersion: pick(1.5, 1.7, 1.9) }), 1],
    () => [insert(cells()), 1],
    () => [
      table(pick('upsert', 'update', 'get', 'deleteRows', 'rowExists', 'rowNotExists'), {
        values: cells(),
        where: where(),
      }),
      1,
    ],
    () => [
      pick(
        node('noOp'),
        node('wait', { amount: 0 }),
        node('noOp'),
        node('stopAndError', { errorMessage: 'Stop' }),
      ),
      1,
    ],
  ];
}

function mergeNode({ pick, oneIn }) {
  const clash = {
    values: { resolveClash: pick('preferInput1', 'addSuffix'), mergeMode: pick('deepMerge', 'shallowMerge') },
  };
  const options = oneIn(2) ? { clashHandling: clash } : {};
  const joinMode = pick('keepMatches', 'keepNonMatches', 'keepEverything', 'enrichInput1', 'enrichInput2');
  return pick(
    node('merge', {}, { typeVersion: pick(2.1, 3.2) }),
    node('merge', { mode: 'chooseBranch', useDataOfInput: pick(1, 2) }),
    node('merge', {
      mode: 'combine',
      combineBy: 'combineByPosition',
      options: { ...options, includeUnpaired: oneIn(2) },
    }),
    node('merge', { mode: 'combine', combineBy: 'combineAll', options }),
    node('merge', {
      mode: 'combine',
      fieldsToMatchString: 'n',
      joinMode,
      outputDataFrom: pick('both', 'input1', 'input2'),
      options,
    }),
    node(
      'merge',
      { mode: 'combine', combinationMode: pick('mergeByPosition', 'multiplex'), options },
      { typeVersion: 2.1 },
    ),
  );
}

/** A workflow of three to eight of the modelled nodes, with branches, joins, loops, pins and error settings. */
export function randomWorkflow(seed) {
  const random = dice(seed);
  const { below, pick, oneIn } = random;
  const [nodes, routes, pins, exits] = [{}, [], {}, ['Start']];
  const anExit = () => (oneIn(3) ? pick(...exits) : exits.at(-1));
  const add = (name, made) => {
    nodes[name] = { ...made, position: [below(3) * 200, below(3) * 200] };
  };

  for (let left = 3 + below(6); left > 0; left--) {
    const name = `N${left}`;
    if (exits.length > 1 && oneIn(5)) {
      add(name, mergeNode(random));
      routes.push(`${pick(...exits)} > ${name}`, `${anExit()} > 1:${name}`);
      exits.push(name);
      continue;
    }
    const [made, outputs] = pick(...makers(random, ['Start', 'Start', ...Object.keys(nodes)]))();
    const extra = pick(
      {},
      {},
      {},
      CONTINUE,
      ERROR_OUTPUT,
      ERROR_OUTPUT,
      RETRY,
      { alwaysOutputData: true },
      { executeOnce: true },
      { disabled: true },
    );
    add(name, { ...made, ...extra });
    if (oneIn(15)) pins[name] = ITEMS.slice(below(3));
    if (oneIn(7)) {
      add(`Loop ${name}`, node('splitInBatches', { batchSize: 1 + below(2) }));
      routes.push(`${anExit()} > Loop ${name}`, `Loop ${name}:1 > ${name} > Loop ${name}`);
      exits.push(`Loop ${name}`);
      continue;
    }
    routes.push(...new Set([anExit(), ...(oneIn(8) ? [anExit()] : [])].map((exit) => `${exit} > ${name}`)));
    for (let output = outputs - (extra === ERROR_OUTPUT ? 0 : 1); output >= 0; output--)
      exits.push(output > 0 ? `${name}:${output}` : name);
  }
  add('Write', insert({ text: '={{ JSON.stringify([$json.n, $json.text, $json.x]) }}' }));
  return flow(nodes, {
    routes: [...routes, `${anExit()} > Write`],
    pins,
    items: ITEMS.slice(pick(0, 0, 0, 1, 2)),
  });
}
