import { expect, test } from 'vitest';
import type { Sketch } from '../../../src/nodes/sketch.ts';
import { findingsOf } from '../../support/lint.ts';
import { editFields, insertRow } from '../../support/nodes.ts';

const alone = (type, typeVersion, parameters) =>
  findingsOf('auto-mapping', { nodes: { Save: { type, typeVersion, parameters } } });

const AUTOMATIC = { mappingMode: 'autoMapInputData' };
const MANUAL = { mappingMode: 'defineBelow' };

test.each([
  ['dataTable', 1, { columns: AUTOMATIC }, 'autoMapInputData'],
  ['googleSheets', 4.5, { operation: 'append', columns: AUTOMATIC }, 'autoMapInputData'],
  ['postgres', 2.5, { columns: AUTOMATIC }, 'autoMapInputData'],
  ['airtable', 2.1, { operation: 'create', columns: AUTOMATIC }, 'autoMapInputData'],
  ['nocoDb', 4, { operation: 'create', fieldsMapper: AUTOMATIC }, 'autoMapInputData'],
  ['supabase', 1, { dataToSend: 'autoMapInputData' }, 'autoMapInputData'],
  ['microsoftExcel', 2, { resource: 'worksheet', operation: 'append', dataMode: 'autoMap' }, 'autoMap'],
  ['n8n-nodes-x.store', 1, { rows: AUTOMATIC }, 'autoMapInputData'],
  ['n8n-nodes-x.store', 1, { fieldsToSend: 'autoMapInputs' }, 'autoMapInputs'],
  ['n8n-nodes-x.store', 1, { dataToSend: 'mapInput' }, 'mapInput'],
])('points at the setting of %s %d %j', (type, version, parameters, spelling) => {
  expect(alone(type, version, parameters)).toMatchObject([{ node: 'Save', marked: `"${spelling}"` }]);
});

test.each([
  ['postgres', 2, {}],
  ['postgres', 2.1, { operation: 'upsert' }],
  ['mySql', 2, {}],
  ['googleBigQuery', 2, { operation: 'insert' }],
  ['microsoftExcelSharePoint', 1, { resource: 'worksheet', operation: 'append' }],
  ['airtable', 1, { operation: 'append' }],
  ['airtable', 1, { operation: 'update' }],
])('knows the unwritten default of %s %d %j', (type, version, parameters) => {
  expect(alone(type, version, parameters)).toMatchObject([{ fix: expect.stringContaining('open the node') }]);
});

test.each([
  ['googleSheets', 1, { operation: 'append' }],
  ['googleSheets', 2, { operation: 'upsert' }],
  ['microsoftExcel', 1, { resource: 'table', operation: 'addRow' }],
  ['coda', 1.1, {}],
  ['hubspot', 1, { resource: 'form', operation: 'submit' }],
])('%s %d %j has no manual mode to offer', (type, version, parameters) => {
  expect(alone(type, version, parameters)).toMatchObject([
    { fix: expect.stringContaining('put an Edit Fields') },
  ]);
});

test.each([
  ['dataTable', 1, { columns: MANUAL }],
  ['dataTable', 1, { operation: 'get', columns: AUTOMATIC }],
  ['postgres', 2.1, { dataMode: 'defineBelow' }],
  ['postgres', 2.2, {}],
  ['postgres', 2, { operation: 'select' }],
  ['mySql', 2, { operation: 'executeQuery' }],
  ['supabase', 1, {}],
  ['airtable', 1, { operation: 'append', addAllFields: false }],
  ['googleSheets', 2, {}],
  ['googleSheets', 2, { operation: 'update', rawData: true }],
  ['coda', 1.1, { operation: 'getRow' }],
  ['hubspot', 1, { resource: 'form', operation: 'getFields' }],
  ['mongoDb', 1.1, { operation: 'insert', fields: 'a,b' }],
  ['executeWorkflow', 1.2, { workflowInputs: AUTOMATIC }],
])('accepts %s %d %j', (type, version, parameters) => {
  expect(alone(type, version, parameters)).toEqual([]);
});

const ROW = insertRow({ a: '={{ $json.a }}' });
const KEEPING = editFields({}, { includeOtherFields: true });

function reported(Fields, { Between = 'noOp', Save = ROW }: Partial<Sketch['nodes']> = {}, options?) {
  const sketch = { nodes: { Fields, Between, Save }, routes: ['Fields > Between > Save'] };
  return findingsOf('auto-mapping', sketch, options).map(({ node }) => node);
}

test.each([
  [3.4, { includeOtherFields: true }, true],
  [3.3, { includeOtherFields: true, include: 'except' }, true],
  [3.4, { includeOtherFields: true, include: 'selected' }, false],
  [3.4, {}, false],
  [3.2, {}, true],
  [3, { include: 'none' }, false],
  [2, {}, true],
  [1, { keepOnlySet: true }, false],
])('Edit Fields %d with %j passes everything: %s', (typeVersion, parameters, passes) => {
  expect(reported({ type: 'set', typeVersion, parameters })).toEqual(passes ? ['Fields'] : []);
});

test.each([
  ['if', true],
  ['splitInBatches', true],
  [{ type: 'code', disabled: true }, true],
  ['code', false],
  [editFields({ a: '={{ $json.a }}' }), false],
])('the fields pass through %j: %s', (Between, passes) => {
  expect(reported(KEEPING, { Between })).toEqual(passes ? ['Fields'] : []);
});

test.each([
  ['mongoDb', 1.1, { operation: 'insert', fields: 'a,b' }, true],
  ['googleFirebaseRealtimeDatabase', 1, { operation: 'push', attributes: 'a,b' }, true],
  ['postgres', 1, { columns: 'a,b' }, true],
  ['mongoDb', 1.1, { operation: 'find' }, false],
  ['gmail', 2.1, {}, false],
])('%s %d %j writes rows: %s', (type, typeVersion, parameters, writes) => {
  expect(reported(KEEPING, { Save: { type, typeVersion, parameters } })).toEqual(writes ? ['Fields'] : []);
});

test.each([
  ['={{ $json }}', true],
  ['={{ { ...$json, status: 1 } }}', true],
  ['={{ $json.record }}', false],
])('Edit Fields with the JSON %s passes every field on: %s', (jsonOutput, passes) => {
  expect(reported({ type: 'set', parameters: { mode: 'raw', jsonOutput } })).toEqual(
    passes ? ['Fields'] : [],
  );
});

test('under team, an automatic write is the one finding for its Edit Fields', () => {
  const Save = { type: 'dataTable', parameters: { columns: AUTOMATIC } };
  expect(reported(KEEPING, { Save })).toEqual(['Fields', 'Save']);
  expect(reported(KEEPING, { Save }, { preset: 'team' })).toEqual(['Save']);
});

test('takes a mode that an expression gives for automatic', () => {
  const Save = {
    type: 'dataTable',
    parameters: { columns: { mappingMode: '={{ $json.mode }}', value: {} } },
  };
  expect(findingsOf('auto-mapping', { nodes: { Save } })).toHaveLength(1);
});
