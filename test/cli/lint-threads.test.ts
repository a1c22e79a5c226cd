import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';

test('a folder that is large enough for threads gives the same report, in order and with the config', () => {
  const names = Array.from({ length: 900 }, (_, at) => `${at}`.padStart(3, '0'));
  const exports = names.map((name) => [
    `all/${name}.json`,
    exportText({ nodes: { [name]: 'executeCommand', Known: 'executeCommand' } }),
  ]);
  const ignore = names.slice(-100).map((name) => ({
    rule: 'external-action',
    node: 'Known',
    files: [`all/${name}.json`],
    reason: 'Agreed.',
  }));
  const config = { rules: { 'invalid-parameter': 'off' }, ignore };
  const cwd = folderWith({
    ...Object.fromEntries(exports),
    'all/500.json': '{',
    'flowlatch.config.json': JSON.stringify(config),
  });

  const { code, stdout, stderr } = flowlatch(['lint', 'all', '--format', 'json'], { cwd });
  const nodes = JSON.parse(stdout).files.map(({ findings }) =>
    findings.flatMap(({ rule, node }) => (rule === 'external-action' ? node : [])).join(),
  );
  expect(nodes).toEqual(names.map((name) => (name === '500' ? '' : name < '800' ? `${name},Known` : name)));
  expect([code, stderr]).toEqual([2, expect.not.stringContaining('no longer matches')]);
});
