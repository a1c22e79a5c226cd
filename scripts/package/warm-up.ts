// Runs the built command, and saves the bytecode of all that it came to compile, for src/cli/code-cache.ts.
// The scripts run in the order of their names, and this one must be the last.
import { spawnSync } from 'node:child_process';
import { RULES } from '../../src/lint/rules/index.generated.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';

const SAVE_AT_EXIT = `process.on('exit', require('./dist/cli.cjs').saveBytecode);`;

const examples = RULES.flatMap(({ examples: { bad, good } }) => [bad, good].map(fromSketch));

// Each run adds to the bytecode of those before it. What they find does not matter here.
for (const args of [
  ['lint', '-', 'workflows'],
  ['show', 'workflows/lab.json'],
  ['diff', 'workflows/lab.json', 'workflows/company.json'],
  ['build', '--check'],
]) {
  spawnSync(process.execPath, ['--eval', SAVE_AT_EXIT, '--', ...args], { input: JSON.stringify(examples) });
}
