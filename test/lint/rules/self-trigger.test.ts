import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const id = (value) => ({ __rl: true, mode: 'id', value });
const found = ([watcher, watched], [actor, done], between = 'noOp') =>
  findingsOf('self-trigger', {
    nodes: {
      In: { type: watcher, parameters: watched },
      Between: between,
      Out: { type: actor, parameters: done },
    },
    routes: ['In > Between > Out'],
  });

const sheet = { documentId: id('D'), sheetName: id('S') };
const table = { schema: id('public'), tableName: id('orders'), table: id('orders') };
const SLACK = ['slackTrigger', { trigger: ['message'], channelId: id('C1') }];
const post = (channel) => ['slack', { select: 'channel', channelId: id(channel) }];
const SEND = ['whatsApp', { operation: 'send' }];

test.each([
  [SLACK, post('C1'), 'warning'],
  [SLACK, post("={{ $('In').item.json.channel }}"), 'warning'],
  [['whatsAppTrigger', { updates: ['messages'] }], SEND, 'warning'],
  [
    ['googleSheetsTrigger', { ...sheet, event: 'rowAdded' }],
    ['googleSheets', { ...sheet, operation: 'append' }],
    'warning',
  ],
  [['googleSheetsTrigger', sheet], ['googleSheets', { ...sheet, operation: 'update' }], 'info'],
  [
    ['googleDriveTrigger', { triggerOn: 'specificFolder', folderToWatch: id('F'), event: 'fileCreated' }],
    ['googleDrive', { folderId: id('F') }],
    'warning',
  ],
  [
    ['googleCalendarTrigger', { calendarId: id('C'), triggerOn: 'eventCreated' }],
    ['googleCalendar', { calendar: id('C') }],
    'warning',
  ],
  [
    ['notionTrigger', { databaseId: id('D'), dataSourceId: id('D') }],
    ['notion', { resource: 'databasePage', databaseId: id('D'), dataSourceId: id('D') }],
    'warning',
  ],
  [['airtableTrigger', { tableId: id('T') }], ['airtable', { operation: 'create', table: id('T') }], 'info'],
  [['postgresTrigger', table], ['postgres', table], 'warning'],
  [['webhook', { path: 'a' }], ['httpRequest', { url: 'https://n8n.example.com/webhook/a' }], 'warning'],
])('finds %j with %j', (trigger, action, severity) => {
  expect(found(trigger, action)).toMatchObject([{ node: 'Out', severity }]);
});

test.each([
  [SLACK, post('C2')],
  [['slackTrigger', { trigger: ['app_mention'], channelId: id('C1') }], post('C1')],
  [['whatsAppTrigger', { updates: ['messages'], options: { messageStatusUpdates: [] } }], SEND],
  [
    ['googleSheetsTrigger', { ...sheet, event: 'rowAdded' }],
    ['googleSheets', { ...sheet, operation: 'update' }],
  ],
  [
    ['googleSheetsTrigger', {}],
    ['googleSheets', { operation: 'append' }],
  ],
])('passes %j with %j', (trigger, action) => expect(found(trigger, action)).toEqual([]));

test.each([
  ['if ($json.bot_id) return []; return items;', 0],
  ['return items.filter((item) => !item.json.bot_id);', 0],
  ['return { text: $json.text };', 1],
])('judges whether %s filters', (jsCode, count) => {
  expect(found(SLACK, post('C1'), { type: 'code', parameters: { jsCode } })).toHaveLength(count);
});
