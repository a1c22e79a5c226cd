import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { TICKETS } from '../../scenario/tickets.ts';
import { flowlatch, folderWith } from '../../support/cli.ts';

const key = (tail: string) => ['sk', 'proj', `q8Zr2Lw7Xv4Nb6Tk1Yh3Jd5Fs9Gm0Pc${tail}`].join('-');
const REPLY = '{"team": "product", "urgent": true}';

function execution({
  workflow = TICKETS,
  ticket = { body: { id: 'T-1', text: 'Down' } },
  last = 'Tell Team',
} = {}) {
  const parsed = JSON.parse(REPLY);
  const outputs = {
    Ticket: ticket,
    'Find Customer': { plan: 'gold' },
    Classify: { text: REPLY },
    Model: { response: { generations: [[{ text: REPLY }]] } },
    Parse: parsed,
    'Urgent?': parsed,
    [last]: { ok: true },
  };
  const runData = Object.fromEntries(
    Object.entries(outputs).map(([node, json], executionIndex) => [
      node,
      [
        {
          executionIndex,
          data: { [node === 'Model' ? 'ai_languageModel' : 'main']: [[{ json, pairedItem: { item: 0 } }]] },
        },
      ],
    ]),
  );
  const saved = {
    status: 'success',
    startedAt: '2026-03-04T09:30:00.000Z',
    workflowData: JSON.parse(workflow),
    data: { resultData: { runData } },
  };
  return { 'run.json': JSON.stringify(saved), 'tickets.json': workflow };
}

const RECORD = ['test', '--record', 'run.json', '--workflow', 'tickets.json'];

test('a recorded execution passes, and fails when the workflow sends something else', () => {
  const cwd = folderWith(execution());
  expect(flowlatch([...RECORD, '--out', 'test/a.yaml'], { cwd })).toMatchObject({
    code: 0,
    stderr: 'Created test/a.yaml\n',
  });
  expect(parse(readFileSync(join(cwd, 'test/a.yaml'), 'utf8'))).toMatchObject({
    workflow: '../tickets.json',
    scenarios: [
      {
        input: { body: { id: 'T-1' } },
        replies: [REPLY],
        answers: { 'Find Customer': [{ plan: 'gold' }] },
        expect: {
          sent: [
            { node: 'Find Customer' },
            { node: 'Tell Team', parameters: { text: 'Urgent: T-1 for product' } },
          ],
        },
      },
    ],
  });
  expect(flowlatch(['test'], { cwd }).code).toBe(0);
  writeFileSync(join(cwd, 'tickets.json'), TICKETS.replace('"support"', '"random"'));
  expect(flowlatch(['test'], { cwd }).code).toBe(1);
});

test('secrets in the data and in the workflow are masked, and the scenario still passes', () => {
  const ticket = {
    headers: { authorization: `Bearer ${key('AeUiO')}` },
    body: { id: 'T-1', text: 'a\u001B[2J\u202E\u009Bb' },
  };
  const cwd = folderWith(
    execution({ ticket, workflow: TICKETS.replace('com/{{', `com/?api_key=${key('ZxCvB')}&id={{`) }),
  );
  const { stdout } = flowlatch(RECORD, { cwd });
  for (const hidden of ['AeUiO', 'ZxCvB', 'q8Zr2Lw7', '\u001B', '\u202E', '\u009B'])
    expect(stdout).not.toContain(hidden);
  expect(parse(stdout).scenarios[0].input.body).toEqual(ticket.body);
  writeFileSync(join(cwd, 'a.yaml'), stdout);
  expect(flowlatch(['test'], { cwd }).code).toBe(0);
});

test('it warns if the offline run takes another route', () => {
  const { stderr } = flowlatch(RECORD, { cwd: folderWith(execution({ last: 'Leave' })) });
  expect(stderr).toContain('does not repeat the execution');
});

test('it replaces no file, and takes no plain export', () => {
  const cwd = folderWith(execution());
  expect(flowlatch([...RECORD, '--out', 'tickets.json'], { cwd }).stderr).toContain('exists already');
  expect(flowlatch(['test', '--record', 'tickets.json'], { cwd }).stderr).toContain('is no execution');
});

const PERSON = {
  name: 'Greta Lindqvist',
  email: 'g.lindqvist@nordpost.se',
  phone: 46708194427,
  iban: 'GB33BUKB20201555555555',
  birthday: '1984-07-23',
};

test("people's details get the same stand-in everywhere, and the scenario still passes", () => {
  const text = `Hi,\nGreta here (${PERSON.email}), call +46 70 819 44 28`;
  const ticket = {
    body: {
      id: PERSON.email,
      text,
      link: `/a?to=${encodeURIComponent(PERSON.email)}`,
      ...PERSON,
      product: { name: 'Kettle' },
    },
  };
  const cwd = folderWith(execution({ ticket }));
  const { stdout, stderr } = flowlatch(RECORD, { cwd });
  expect(stdout).not.toMatch(/Greta|lindqvist|nordpost|819|BUKB|1984/i);
  expect(stderr).toBe(
    "Put stand-ins in the place of people's details: e-mail address, phone number, name, bank account, date of birth.\n",
  );
  expect(parse(stdout).scenarios[0].input.body).toMatchObject({
    id: 'user1@example.com',
    text: 'Hi,\nExample1 here (user1@example.com), call +15550000001',
    phone: 15550000002,
    birthday: '1990-01-01',
    product: { name: 'Kettle' },
  });
  writeFileSync(join(cwd, 'a.yaml'), stdout);
  expect(flowlatch(['test'], { cwd }).code).toBe(0);
});

test('a domain that the workflow spells out is kept, and a sign in free text is named', () => {
  const ticket = { body: { id: PERSON.email, text: 'She was born 23.07.1984' } };
  const cwd = folderWith(execution({ ticket, workflow: TICKETS.replace('Urgent: ', 'From nordpost.se: ') }));
  const { stdout, stderr } = flowlatch(RECORD, { cwd });
  expect(parse(stdout).scenarios[0].input.body.id).toBe('user1@nordpost.se');
  expect(stderr).toContain('warning: there seems to be a date of birth in input.body.text');
});
