import { manual, workflow } from 'flowlatch';
import { expect, test } from 'vitest';
import { toTemplate } from '../../src/builder/import/import.ts';
import { toWorkflow } from '../../src/export/workflow.ts';
import { nodeNamed } from '../support/builder.ts';

const appending = (columns) =>
  workflow(
    'A',
    manual().node('Add', 'googleSheets@4.7', {
      operation: 'append',
      documentId: { mode: 'id', value: 'abc' },
      columns: { mappingMode: 'defineBelow', value: { Name: 'Ann' }, ...columns },
    }),
  );
const NAME = { id: 'Name', displayName: 'Name', type: 'string', display: true };

test('a build adds __rl and the schema, and import leaves them out again', async () => {
  const built = appending({});
  expect(nodeNamed(built, 'Add').parameters).toMatchObject({
    documentId: { __rl: true },
    columns: { schema: [NAME] },
  });
  expect(await toTemplate(toWorkflow(built), 'A')).not.toMatch(/__rl|schema/);
});

test('a schema that says more than the cells keeps only that', async () => {
  const built = appending({ schema: ['Name', { id: 'Age', removed: true }] });
  expect(nodeNamed(built, 'Add').parameters.columns.schema).toMatchObject([
    NAME,
    { displayName: 'Age', removed: true },
  ]);
  expect(await toTemplate(toWorkflow(built), 'A')).toContain(
    "schema: ['Name', { id: 'Age', removed: true }]",
  );
});

test('what an export lacks is not added on the way back', async () => {
  const built = appending({});
  const { documentId, columns } = nodeNamed(built, 'Add').parameters;
  delete documentId.__rl;
  delete columns.schema;
  expect(await toTemplate(toWorkflow(built), 'A')).toMatch(
    /untypedParameters: \{\s+documentId: .*\s+columns: /,
  );
});
