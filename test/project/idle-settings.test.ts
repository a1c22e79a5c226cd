import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';

const SLACK = 'n8n-nodes-base.slack';
const BOARD = 'n8n-nodes-example.board';

const FILES = {
  'a.json': exportText({ nodes: { Start: 'manualTrigger' }, routes: [] }),
  'other/board.json': exportText({
    nodes: { Post: { type: BOARD, parameters: { resource: 'card', operation: 'add' } } },
    routes: [],
  }),
  'templates/new.ts': "import { manual, workflow } from 'flowlatch'; export default workflow('W', manual());",
};

function warningsOf(config: object, args = ['lint', 'a.json']) {
  const cwd = folderWith({ ...FILES, 'flowlatch.config.json': JSON.stringify(config) });
  const { code, stderr } = flowlatch(args, { cwd });
  expect(code).toBe(0);
  return stderr.match(/^warning: .*/gm) ?? [];
}

const allowing = (type: string, operation: string) => ({ allow: { operations: { [type]: [operation] } } });

test.each([
  [{ allow: { nodeTypes: ['n8n-nodes-base.slak'] } }, 'the type n8n-nodes-base.slak'],
  [{ allow: { nodeTypes: ['n8n-nodes-example.bord'] } }, 'the type n8n-nodes-example.bord'],
  [allowing('n8n-node-base.slack', 'message: post'), 'the type n8n-node-base.slack'],
  [allowing(SLACK, 'message: send'), '"message: post"'],
  [allowing(SLACK, 'post'), 'choose from "message: post"'],
  [allowing(SLACK, 'channel: post'), 'none of that name'],
  [allowing('n8n-nodes-base.httpRequest', 'GET'), 'has no operations'],
  [allowing(BOARD, 'card: ad'), 'no export here uses'],
  [{ overrides: [{ files: ['other'], ...allowing(SLACK, 'message: pots') }] }, '"message: pots"'],
  [{ overrides: [{ files: ['other', 'ohter/**'], preset: 'team' }] }, 'the override for ohter/** matches no'],
  [{ overrides: [{ files: ['other/bord.json'], preset: 'team' }] }, 'other/bord.json'],
  [{ overrides: [{ files: ['templates/new.ts'], preset: 'team' }] }, 'and not the template'],
])('warns of %j', (config, warning) => {
  expect(warningsOf(config)).toEqual([expect.stringContaining(warning)]);
});

test('is quiet about what the catalog has, or an export that is not being checked', () => {
  const allow = {
    nodeTypes: [SLACK, BOARD],
    operations: {
      [`${SLACK}Tool`]: ['message: post'],
      'n8n-nodes-base.postgres': ['database: insert', 'insert'],
      [BOARD]: ['card: add'],
    },
  };
  expect(warningsOf({ allow, overrides: [{ files: ['other/', '**/b*.json'], preset: 'team' }] })).toEqual([]);
});

test('build warns too', () => {
  const overrides = [{ files: ['workflows/new.json', 'workflows/nwe.json'], preset: 'team' }];
  expect(warningsOf({ overrides }, ['build'])).toEqual([expect.stringContaining('workflows/nwe.json')]);
});
