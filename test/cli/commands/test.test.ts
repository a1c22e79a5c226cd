import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { AGENT, AGENT_SCENARIO, HEAD, TICKETS } from '../../scenario/tickets.ts';
import { CLI, flowlatch, folderWith } from '../../support/cli.ts';
import { LAB } from '../../support/lab.ts';

function tested(text: string, args: string[] = [], files = {}) {
  const cwd = folderWith({ 'tickets.json': TICKETS, 'lab.json': LAB, 'a.yaml': text, ...files });
  return flowlatch(['test', ...args], { cwd });
}
const reportOf = (text: string, files = {}) => JSON.parse(tested(text, ['--format', 'json'], files).stdout);

const URGENT = `${HEAD}  - name: urgent
    expect:
      modelCalls: 1
      reaches: [Tell Team]
      skips: [Leave]
      prompts: { Classify: [{ contains: [gold, site is down] }] }
      outputs: { Parse: { team: product } }
      branches: { Urgent?: { true: { length: 1 }, false: [] } }
      sent: [{ node: Tell Team, parameters: { text: { contains: T-1 } } }]
`;

test('a scenario that holds passes, and what none reached is listed', () => {
  expect(tested(URGENT)).toEqual({
    code: 0,
    stderr: '',
    stdout: `a.yaml
  pass  urgent

tickets.json: reached 6 of 7 nodes and 1 of 2 branches
  never taken    Urgent? → false
  never reached  Leave

1 passed
`,
  });
});

test.each([
  ['a Markdown fence', ['```yaml', URGENT, '```'].join('\n')],
  ['a no-break space', URGENT.replace(': ', ':\u00A0')],
])('%s that came with a copied file is named', (cause, text) => {
  expect(tested(text, ['a.yaml'])).toMatchObject({ code: 2, stdout: expect.stringContaining(cause) });
});

test('a failure shows expected and got, with its line', () => {
  const { code, stdout } = tested(URGENT.replace('contains: T-1', 'contains: T-2'));
  expect(code).toBe(1);
  expect(stdout).toContain(`  FAIL  urgent
      call 1 of "Tell Team", text  a.yaml:15
        expected  {"contains":"T-2"}
        got       "Urgent: T-1 for product"
`);
});

test('what was not reached is laid to the node where the run took another way', () => {
  const { failures } = reportOf(URGENT.replace('"urgent": true', '"urgent": false')).files[0].scenarios[0];
  expect(failures.map(({ node, line }) => [node, line])).toEqual([
    ['Urgent?', 10],
    ['Urgent?', 14],
    ['Urgent?', 14],
    ['Urgent?', 15],
    ['Leave', 11],
  ]);
  expect(failures[0].hint).toBe('"Tell Team" was not reached: "Urgent?" sent its items to "false"');
});

test('an error fails a scenario unless it is expected, and `sent: []` allows no call', () => {
  const { scenarios } = reportOf(`${HEAD}
  - { name: a, replies: [prose] }
  - { name: b, replies: [prose], expect: { error: { node: Parse, message: { contains: JSON } } } }
  - { name: c, replies: [prose], expect: { error: { node: Classify } } }
  - { name: d, expect: { status: error } }
  - { name: e, expect: { sent: [] } }
  - { name: f, limits: { steps: 2 }, expect: { status: error } }
`).files[0];
  expect(scenarios.map(({ failures }) => failures[0]?.node)).toEqual([
    'Parse',
    undefined,
    'Parse',
    'Tell Team',
    'Find Customer',
    'Classify',
  ]);
});

test('a missing answer is no verdict, and comes with an entry to paste', () => {
  const { code, stdout } = tested(URGENT.replace(/ +answers.*\n/, ''));
  expect(code).toBe(2);
  expect(stdout).toMatch(/STOP {2}urgent\n.*"Find Customer" needs.*\n +answers:\n +Find Customer:/);
});

test("pins beyond the trigger's are used only when asked for", () => {
  const pinned = JSON.stringify({
    ...JSON.parse(TICKETS),
    pinData: { Parse: [{ json: { urgent: false } }] },
  });
  const text = `${HEAD}  - { name: a, expect: { skips: [Leave] } }\n  - { name: b, pins: true, expect: { reaches: [Leave] } }`;
  expect(reportOf(text, { 'tickets.json': pinned }).summary).toMatchObject({ passed: 2 });
});

test("an agent's tool calls and a webhook's response are judged", () => {
  const outcome = (text: string) => tested(text, [], { 'agent.json': AGENT });
  expect(outcome(AGENT_SCENARIO).stdout).toContain('reached 4 of 4 nodes\n\n1 passed');
  expect(outcome(AGENT_SCENARIO.replace('output: Shipped', 'output: Lost')).stdout).toContain(
    'at "Respond": response, body.output',
  );
  expect(outcome(AGENT_SCENARIO.replace('tool: Find Order', 'tool: Find Ordr')).stdout).toContain(
    'a.yaml:5:17: the workflow has no tool',
  );
  const computed = {
    'agent.json': AGENT.replace(
      'n8n-nodes-base.httpRequestTool',
      '@n8n/n8n-nodes-langchain.toolThink',
    ).replace(/(toolThink","typeVersion":)[\d.]+/, '$11.1'),
  };
  const thinking = AGENT_SCENARIO.replace(/ +answers.*\n/, '').replace(
    'tool: Find Order',
    'tool: Find_Order',
  );
  expect(tested(thinking.replace(/sent: .*/, 'reaches: [Find Order]'), [], computed).code).toBe(0);
  const noTool = AGENT_SCENARIO.replace(/replies: .*/, 'replies: [Shipped]');
  expect(outcome(noTool).stdout).toContain('"Agent" did not call it');
  expect(outcome(noTool.replace(/sent: .*/, 'sent: []')).code).toBe(0);
});

test('numbers that YAML would change stay text', () => {
  const text = `${HEAD}  - name: a
    input: { body: { id: 007, phone: +4930123, long: 12345678901234567890, n: 7 } }
    expect: { outputs: { Ticket: [{ body: { id: '007', phone: '+4930123', long: '12345678901234567890', n: 7 } }] } }`;
  expect(tested(text).code).toBe(0);
});

test.for([
  [
    'modelCalls: 1',
    'modelcall: 1',
    'a.yaml:9:7: there is no key "modelcall" here: did you mean "modelCalls"?',
  ],
  ['[Leave]', '[Laeve, Leav]', 'a.yaml:11:22: the workflow has no node "Leav": did you mean "Leave"?'],
  ['node: Tell Team', 'node: Tell team', 'a.yaml:15:16: the workflow has no node "Tell team"'],
  ['{ Find Customer', '{ Find Costumer', 'a.yaml:5:14: the workflow has no node "Find Costumer"'],
  ['false: []', 'flase: []', '"Urgent?" has no output "flase"'],
  ['modelCalls: 1', 'rows: { Review: [] }', 'a.yaml:9:15: the workflow has no Data Table "Review"'],
  ['contains: T-1', 'contans: T-1', 'a.yaml:15:55: there is no test "contans"'],
  ['[{ plan: gold }]', '{ plan: gold }', 'a.yaml:5:14: "Find Customer" must be a list'],
  ['name: urgent', 'name: urgent: yes', 'a.yaml:7:11: this is not valid YAML'],
  ['tickets.json', 'ticket.json', 'a.yaml:1:1: cannot read ticket.json'],
  [
    `'{"team": "product", "urgent": true}'`,
    '{ team: product }',
    'a.yaml:4:13: entry 1 of "replies" must be text in quotes, { json',
  ],
  ['{ plan: gold }', '&a { plan: *a }', 'cannot read the file'],
])('%s as %s is an error with its place', ([from, to, message]) => {
  const { code, stdout, stderr } = tested(URGENT.replace(from!, to!));
  expect(stdout + stderr).toContain(message);
  expect(code).toBe(2);
});

test('a folder is searched for scenario files, whose workflow can be in a folder above', () => {
  const files = { 'test/b.scenarios.json': JSON.stringify(parse(URGENT)), 'compose.yaml': 'services: {}' };
  expect(reportOf(URGENT, files).files.map(({ path }) => path)).toEqual(['a.yaml', 'test/b.scenarios.json']);
  expect(flowlatch(['test'], { cwd: folderWith() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no scenario file'),
  });
  expect(tested(URGENT, ['--only', 'calm'])).toMatchObject({ code: 2 });
});

test('JUnit has a case for each scenario, and keeps text as text', () => {
  const { stdout } = tested(`${URGENT}  - { name: <b>, expect: { modelCalls: 2 } }`, ['--format', 'junit']);
  expect(stdout).toContain('<testsuite name="a.yaml" tests="2" failures="1" errors="0">');
  expect(stdout).toContain('name="&#60;b&#62;" file="a.yaml"><failure message="model calls">');
});

test.for(['text', 'json', 'junit'])('secrets are masked in %s', (format) => {
  const key = ['sk', 'proj', 'q8Zr2Lw7Xv4Nb6Tk1Yh3Jd5Fs9Gm0PcAeUiO'].join('-');
  const { stdout } = tested(URGENT.replace('id: T-1', `id: ${key}`), ['--format', format]);
  expect(stdout).toContain('Urgent: ');
  expect(stdout).not.toContain(key.slice(-12));
});

test('the published schema takes the starters and refuses a misspelt key', () => {
  const fits = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync('schema/scenarios.json', 'utf8')),
  );
  for (const path of [
    'starter/lesson/test/lab.scenarios.yaml',
    'starter/hardened/test/hardened.scenarios.yaml',
  ]) {
    expect(fits(parse(readFileSync(path, 'utf8')))).toBe(true);
    expect(flowlatch(['test', path]).code).toBe(0);
  }
  expect(fits(parse(URGENT.replace('skips', 'skip')))).toBe(false);
});

describe('examples', () => {
  const text = (more = '') => `review: [Leave]\n${HEAD}  - name: labelled
    examples: rows.csv${more}
    input: { body: { id: '<id>', text: 'Says: <text>' } }
    replies: [{ json: { team: <said>, urgent: <flag:boolean> } }]
    expect: { outputs: { Parse: [{ team: <team>, urgent: <urgent> }] } }`;
  const CSV =
    'id,text,said,flag,team,urgent\n1,"a, b\nc",x,true,x,TRUE\n2,b,x,false,y,false\n3,c,z,true,,false\n';
  const FIGURES = {
    passed: { count: 1, of: 3 },
    fields: { team: { count: 1, of: 2 }, urgent: { count: 2, of: 3 } },
    sentToReview: { count: 1, of: 3 },
  };

  test.for([
    ['commas', CSV],
    [
      'semicolons, a BOM, CRLF and empty rows',
      `\uFEFF${CSV.replace(/,(?! )/g, ';').replaceAll('\n', '\r\n')};;;;;\r\n\r\n`,
    ],
    ['tabs', CSV.replace(/,(?! )/g, '\t')],
  ])('each field has its share, from a file with %s', ([, csv]) => {
    const [file] = reportOf(text(), { 'rows.csv': csv }).files;
    expect(file.evaluations).toMatchObject([FIGURES]);
    expect(file.scenarios.map(({ name }) => name)).toEqual(
      [2, 4, 5].map((line) => `labelled (rows.csv:${line})`),
    );
  });

  test('a title above the column names, and their case, make no difference', () => {
    const csv = `Tickets, labelled\n\n${CSV.replace('team,urgent', 'Team,URGENT')}`;
    expect(reportOf(text(), { 'rows.csv': csv }).files[0].evaluations).toMatchObject([FIGURES]);
  });

  test('a Markdown fence around the rows is no example', () => {
    const csv = ['```csv', CSV.trimEnd(), '```', ''].join('\n');
    expect(reportOf(text(), { 'rows.csv': csv }).files[0].evaluations).toMatchObject([FIGURES]);
  });

  test('passAt lets some examples miss', () => {
    const codeAt = (share: number) => tested(text(`\n    passAt: ${share}`), [], { 'rows.csv': CSV }).code;
    expect([codeAt(0.3), codeAt(0.4)]).toEqual([0, 1]);
  });

  test('a wrong column or cell is named', () => {
    const { stdout } = tested(text(), [], {
      'rows.csv': CSV.replace('team', 'teams').replace('x,false', 'x,no'),
    });
    expect(stdout).toContain('the examples have no column "team": did you mean "teams"?');
    expect(stdout).toContain('"flag" of rows.csv:4 is no boolean');
  });

  test('a second attempt counts as a retry', () => {
    const lab =
      'workflow: lab.json\nreview: [AI review queue]\nscenarios: [{ name: a, examples: [{ said: prose }], replies: [<said>] }]';
    expect(reportOf(lab).files[0].evaluations).toMatchObject([
      { modelCalls: 2, retries: 1, sentToReview: { count: 1 } },
    ]);
  });
});

test('--watch runs again when the workflow or the scenario file changes', async () => {
  const cwd = folderWith({ 'tickets.json': TICKETS, 'a.yaml': URGENT });
  const child = spawn(process.execPath, [CLI, 'test', 'a.yaml', '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  let seen = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (seen += chunk));
  const shows = async (text: string) => {
    await vi.waitFor(
      () => expect([seen.includes(text), seen.includes('Waiting')]).toEqual([true, true]),
      20_000,
    );
    seen = '';
  };
  await shows('1 passed');
  writeFileSync(join(cwd, 'tickets.json'), TICKETS.replace('body.id }} for', 'body.text }} for'));
  await shows('1 failed');
  writeFileSync(join(cwd, 'a.yaml'), URGENT.replace('skips', 'skip'));
  await shows('no key "skip"');
}, 60_000);
