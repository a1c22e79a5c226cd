// npm run bench -- [FOLDER] [--file EXPORT] [--only lint,build,...]
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchCommands, benchGrowth, printGrowth } from './commands.ts';
import { benchGrade } from './grade.ts';
import { Inputs, LAB } from './inputs.ts';
import { benchBuild, benchLint } from './peers.ts';
import { benchPull } from './pull.ts';
import { benchScenario, scenarioGrowth } from './scenarios.ts';

const { values, positionals } = parseArgs({
  options: { file: { type: 'string', default: LAB }, only: { type: 'string' } },
  allowPositionals: true,
});

const scratch = mkdtempSync(join(tmpdir(), 'flowlatch-bench-'));
const inputs = new Inputs(scratch);

const PARTS: Record<string, () => void | Promise<void>> = {
  lint: () => benchLint(resolve(values.file), resolve(positionals[0] ?? inputs.students(1000))),
  build: () => benchBuild(scratch),
  grade: () => benchGrade(inputs),
  scenario: () => benchScenario(inputs),
  'scenario-growth': () => printGrowth(scenarioGrowth(inputs)),
  commands: () => benchCommands(inputs, scratch),
  growth: () => benchGrowth(inputs),
  pull: () => benchPull(inputs, scratch),
};

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
try {
  for (const name of values.only?.split(',') ?? Object.keys(PARTS)) {
    if (!PARTS[name]) throw new Error(`--only takes ${Object.keys(PARTS).join(', ')}`);
    await PARTS[name]();
  }
} finally {
  rmSync(scratch, { recursive: true });
}
