import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A whole process: the arguments of `node`. */
export interface Job {
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export function flowlatch(...args: string[]): Job {
  return { args: [`${ROOT}dist/cli.cjs`, ...args] };
}

export const BARE_NODE: Job = { args: ['--eval', '0'] };

function runOnce({ args, cwd, env }: Job, preload: string[] = []): { stdout: Buffer; said: string } {
  // Output is piped and read, as a terminal or a CI log would.
  const { status, stdout, stderr } = spawnSync(process.execPath, [...preload, ...args], {
    cwd,
    env,
    maxBuffer: Infinity,
  });
  const said = stderr.toString();
  // Exit 1 is a finding, unless it is Node's own for a crash.
  if ((status !== 0 && status !== 1) || said.includes('\nNode.js v'))
    throw new Error(`${args.join(' ')} failed:\n${said}`);
  return { stdout, said };
}

export function outputOf(job: Job): string {
  return runOnce(job).stdout.toString();
}

/** Each job's median time in milliseconds. They take turns, so that a busy spell slows them all alike. */
export function timeSideBySide<Jobs extends Job[]>(
  rounds: number,
  ...jobs: Jobs
): { [At in keyof Jobs]: number } {
  for (const job of jobs) runOnce(job);
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    jobs.forEach((job, at) => {
      const start = performance.now();
      runOnce(job);
      times[at]!.push(performance.now() - start);
    });
  }
  return times.map(median) as { [At in keyof Jobs]: number };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function peakMegabytes(job: Job): number {
  const { said } = runOnce(job, ['--require', `${ROOT}scripts/bench/peak-memory.cjs`]);
  return Math.round(Number(/peak kB (\d+)\s*$/.exec(said)![1]) / 1024);
}

export const ms = (time: number): string => `${time < 10 ? time.toFixed(2) : Math.round(time)} ms`;

export function printTable(title: string, rows: readonly (readonly string[])[]): void {
  const [head = [], ...body] = rows;
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: readonly string[]): string =>
    `| ${widths.map((width, at) => (cells[at] ?? '').padEnd(width)).join(' | ')} |`;
  console.log(
    [`\n## ${title}\n`, line(head), line(widths.map((width) => '-'.repeat(width))), ...body.map(line)].join(
      '\n',
    ),
  );
}
