import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { typeErrorsIn } from '../support/builder.ts';
import { flowlatch, folderWith } from '../support/cli.ts';

const examples = [...readFileSync('docs/dsl.md', 'utf8').matchAll(/^```ts\n(.*?)^```/gms)].map(
  ([, source]) => source,
);

const TABLES_AND_FAILURES = `
import { chatModel, is, manual, table, text, workflow, open } from 'flowlatch';
const queue = table('Queue', { key: 'string', tries: 'number' });
const route = manual()
  .code('Read', 'return [];', { returns: { key: 'string', tags: 'array' } })
  .rows('New?', queue, { operation: 'rowNotExists', where: (item) => ({ key: item.key }) })
  .set('Count', (item) => ({ tries: item.tags.length }), { includeOtherFields: true })
  .upsert('Keep', queue, { where: (item) => ({ key: item.key }), row: ({ key, tries }) => ({ key, tries }) })
  .update('Reset', queue, { where: { tries: { not: 0 } }, row: () => ({ tries: 0 }) })
  .llm('Ask', { model: chatModel('Groq', 'any'), prompt: (item) => text\`\${item.key}\`, onError: 'continueRegularOutput' })
  .if('Failed?', (item) => is.string.exists(item.error), {
    true: (failed) =>
      failed
        .node('Form', 'wait@1.1', { resume: 'form', formTitle: (_, $) => $('Read').key }, { returns: { answer: 'string' } })
        .set('Answer', (item) => ({ raw: item.answer })),
    false: open,
  });
export default workflow('Tables', route);
`;

test("the reference's examples, and the forms that it only lists, type-check and build", () => {
  const sources = [...examples, TABLES_AND_FAILURES];
  const cwd = folderWith(Object.fromEntries(sources.map((source, at) => [`templates/${at}.ts`, source])));
  expect(typeErrorsIn(cwd)).toEqual({});
  expect(flowlatch(['build', '--no-lint'], { cwd }).stderr).not.toContain('error');
  expect(readdirSync(join(cwd, 'workflows'))).toHaveLength(sources.length);
  expect(flowlatch(['build', 'templates/0.ts', 'templates/1.ts'], { cwd }).code).toBe(0);
});
