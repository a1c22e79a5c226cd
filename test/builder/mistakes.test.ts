import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { typeErrorsIn } from '../support/builder.ts';
import { flowlatch, folderWith } from '../support/cli.ts';
import { openAiKey } from '../support/secrets.ts';

const SOUND = `
import { chatModel, contract, manual, open, table, text, workflow } from 'flowlatch';
import { z } from 'zod';

const model = chatModel('OpenAi', 'gpt-4.1-mini', { credential: 'Team account' });
const record = contract(z.object({ score: z.number() }));
const scores = table('Scores', { item_id: 'string', score: 'number' });

const input = manual().set('Input', { item_id: 'A-1', source_text: 'Some text' });
const route = input
  .llm('Ask', { model, prompt: (_, $) => text\`Score \${$('Input').source_text}\` })
  .set('Normalise', (item, $) => ({ item_id: $('Input').item_id, raw: item.text }))
  .validate('Validate', record)
  .if('Valid?', (item) => item.valid, {
    true: (valid) => valid.insert('Save', scores, (item) => ({ item_id: item.item_id, score: item.record.score })),
    false: open,
  });
export default workflow('Scores', route);
`;

/** The text to replace, its replacement, what tsc says, and what build says to someone who skipped tsc. */
const MISTAKES = {
  'a misspelt field': [
    'item.text',
    'item.txet',
    /Property 'txet' does not exist/,
    /"Normalise": \$json has no field "txet": it has text/,
  ],
  'a node that is not upstream': [
    "$('Input').item_id",
    "$('Save').item_id",
    /No node named 'Save' runs before this one/,
    /"Normalise": it reads "Save"/,
  ],
  'a renamed node': [
    ".set('Input'",
    ".set('Fixture'",
    /No node named 'Input' runs before this one/,
    /"Ask": it reads "Input"/,
  ],
  'text into a number column': [
    'item.record.score',
    'item.raw',
    /The column 'score' takes a number/,
    /"Save": the column "score" takes a number/,
  ],
  'a missing column': [
    ', score: item.record.score',
    '',
    /The column 'score' is missing/,
    /"Save": the column "score" is missing/,
  ],
  'an unknown column': [
    'item.record.score',
    "item.record.score, remark: ''",
    /The table has no column 'remark'/,
    /"Save": the table "Scores" has no column "remark"/,
  ],
  'an edge back to an earlier node': [
    'false: open',
    'false: input',
    /To go back to an earlier node on purpose, use backTo/,
    /"Valid\?": .*use backTo/,
  ],
  'a chain with no model': [
    '{ model, prompt',
    '{ prompt',
    /Property 'model' is missing/,
    /"Ask": it has no model/,
  ],
  'an If branch left open': [
    'false: open,',
    '',
    /Property 'false' is missing/,
    /"Valid\?": its "false" output leads nowhere/,
  ],
  'a duplicate name': [
    "'Normalise'",
    "'Ask'",
    /Another node is already named 'Ask'/,
    /"Ask": another node has this name/,
  ],
  'a misspelt parameter': [
    "'Validate', record",
    "'Validate', record, { retryOnFale: true }",
    /'retryOnFale' does not exist.*'retryOnFail'/s,
    /"Validate": it has no setting "retryOnFale"/,
  ],
  'a misspelt parameter of any node': [
    ".llm('Ask'",
    ".node('Cap', 'limit@1', { maxItem: 1 }).llm('Ask'",
    /'maxItem' does not exist.*'maxItems'/s,
    /"Cap": it has no parameter "maxItem"/,
  ],
  'a parameter of another operation': [
    ".llm('Ask'",
    ".node('Read', 'gmail@2.1', { operation: 'getAll', sendTo: '' }).llm('Ask'",
    /'sendTo' does not exist/,
    /"Read": it has no parameter "sendTo"/,
  ],
  'a literal key': ['Team account', openAiKey(), undefined, /error\[leaked-credential\]/],
};

const mistaken = ([before, after]) => SOUND.replace(before, () => after);

test('tsc passes the sound template, and says what is wrong with each of the others', () => {
  const cases = Object.entries(MISTAKES);
  const unchecked = SOUND.replace('true: (valid)', 'false: (valid)').replace('false: open', 'true: open');
  const errors = typeErrorsIn(
    folderWith({
      'templates/sound.ts': SOUND,
      'templates/unchecked.ts': unchecked,
      ...Object.fromEntries(cases.map(([name, mistake]) => [`templates/${name}.ts`, mistaken(mistake)])),
    }),
  );
  const caught = cases.filter(([, [, , sentence]]) => sentence);
  expect(Object.keys(errors).sort()).toEqual([...caught.map(([name]) => name), 'unchecked'].sort());
  for (const [name, [, , sentence]] of caught) expect.soft(errors[name], name).toMatch(sentence);
  expect(errors['an edge back to an earlier node'].match(/error TS/g)).toHaveLength(1);
  expect(errors.unchecked).toMatch(/Property 'score' does not exist on type 'Expression<null>/);
});

test('build passes the sound template', () => {
  expect(flowlatch(['build'], { cwd: folderWith({ 'templates/a.ts': SOUND }) }).code).toBe(0);
});

test.each(Object.entries(MISTAKES))('build refuses %s', (_, mistake) => {
  const cwd = folderWith({ 'templates/scores.ts': mistaken(mistake) });
  const { code, stdout, stderr } = flowlatch(['build'], { cwd });
  expect(stdout + stderr).toMatch(mistake[3]);
  expect(stdout + stderr).not.toContain(openAiKey().slice(10));
  expect(stderr).toMatch(/error: templates\/scores\.ts(?::\d+)?: /);
  expect(code).not.toBe(0);
  expect(existsSync(join(cwd, 'workflows'))).toBe(false);
});
