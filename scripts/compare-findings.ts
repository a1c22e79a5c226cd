// Shows how a change alters the findings on a folder of exports. Copy dist/ aside before the change, build, and run:
//   npm run compare -- OLD_DIST/cli.cjs FOLDER [lint options]
import { spawnSync } from 'node:child_process';
import type { FileResult } from '../src/lint/finding.ts';
import { printable } from '../src/report/terminal.ts';

const [oldCli, ...lintArguments] = process.argv.slice(2);
if (!oldCli || lintArguments.length === 0) {
  console.error('usage: compare-findings.ts OLD_DIST/cli.cjs FOLDER [lint options]');
  process.exit(2);
}

/** Each finding as a line, with its rule. */
function findingsBy(cli: string): Map<string, string> {
  const command = [cli, 'lint', ...lintArguments, '--format', 'json'];
  const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: Infinity });
  if (!stdout) throw new Error(`${cli} gave no report: ${stderr}`);
  const lines = new Map<string, string>();
  for (const { path, error, findings } of (JSON.parse(stdout) as { files: FileResult[] }).files) {
    if (error) lines.set(`${path}: ${error}`, '(unreadable)');
    for (const { rule, severity, line, column, message } of findings)
      lines.set(`${path}:${line}:${column} ${severity}[${rule}] ${message}`, rule);
  }
  return lines;
}

const before = findingsBy(oldCli);
const after = findingsBy('dist/cli.cjs');
const counts: Record<string, { before: number; after: number; removed: number; added: number }> = {};
for (const [line, rule] of new Map([...before, ...after])) {
  const count = (counts[rule] ??= { before: 0, after: 0, removed: 0, added: 0 });
  if (before.has(line)) count.before++;
  if (after.has(line)) count.after++;
  if (before.has(line) && after.has(line)) continue;
  count[after.has(line) ? 'added' : 'removed']++;
  console.log(`${after.has(line) ? '+' : '-'} ${printable(line)}`);
}
console.table(counts);
