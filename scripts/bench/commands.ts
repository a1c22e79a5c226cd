import { join } from 'node:path';
import { LAB, type Inputs } from './inputs.ts';
import { flowlatch, ms, peakMegabytes, printTable, ROOT, timeSideBySide, type Job } from './measure.ts';

/** A program that imports the package, as a user's test does. */
function library(call: string, path: string): Job {
  const program = `import { lint, run } from 'flowlatch'; import fs from 'node:fs';
    const bytes = fs.readFileSync(process.argv[1]); await ${call};`;
  return { args: ['--input-type=module', '--eval', program, path], cwd: ROOT };
}

export function benchCommands(inputs: Inputs, scratch: string): void {
  const large = inputs.chain(250);
  const changed = new Map([
    [LAB, join(ROOT, 'workflows/company.json')],
    [large, inputs.chain(250, 'output')],
  ]);
  const replies = inputs.file('replies.json', '["It seems relevant."]');
  const uses: Record<string, (path: string) => Job> = {
    lint: (path) => flowlatch('lint', path),
    'lint --format html': (path) => flowlatch('lint', path, '--format', 'html'),
    show: (path) => flowlatch('show', path),
    diff: (path) => flowlatch('diff', path, changed.get(path)!),
    run: (path) => flowlatch('run', path, '--replies', replies),
    grade: (path) => flowlatch('grade', path),
    import: (path) => flowlatch('import', path, '--out', join(scratch, 'imported'), '--force'),
    'lint() from the library': (path) => library('lint(bytes)', path),
    'run() from the library': (path) => library("run(bytes, { replies: ['It seems relevant.'] })", path),
  };
  printTable('Each command, as a whole process', [
    ['Use', '15 nodes', '250 nodes'],
    ...Object.entries(uses).map(([use, job]) => [use, ...timeSideBySide(5, job(LAB), job(large)).map(ms)]),
  ]);
}

export type Growth = [work: string, size: number, job: (size: number) => Job];

export function benchGrowth(inputs: Inputs): void {
  printGrowth([
    ['lint, files', 300, (size) => flowlatch('lint', inputs.students(size))],
    ['lint, workflows in one file', 300, (size) => flowlatch('lint', inputs.instance(size))],
    ['lint, nodes', 500, (size) => flowlatch('lint', inputs.chain(size))],
    ['lint, lines of code', 2000, (size) => flowlatch('lint', inputs.code(size))],
    ['diff, nodes', 500, (size) => flowlatch('diff', inputs.chain(size), inputs.chain(size, 'output'))],
    ['grade, students', 300, (size) => flowlatch('grade', inputs.students(size))],
  ]);
}

export function printGrowth(works: readonly Growth[]): void {
  const rows = works.map(([work, size, job]) => {
    const jobs: [Job, Job] = [job(size), job(10 * size)];
    const [small, large] = timeSideBySide(1, ...jobs);
    return [
      work,
      `${size}`,
      ms(small),
      ms(large),
      (large / small).toFixed(1),
      `${jobs.map(peakMegabytes).join(' and ')} MB`,
    ];
  });
  printTable('Ten times the input', [
    ['Work', 'Size', 'Time', 'At ten times', 'Ratio', 'Peak memory'],
    ...rows,
  ]);
}
