import { spawnSync } from 'node:child_process';
import { CLI } from './cli.ts';

/** Runs the built command with a small heap and a deadline. Past either it is killed, and has no exit code. */
export function capped(
  args: string[],
  cwd: string,
  { input, megabytes = 128 }: { input?: Uint8Array; megabytes?: number } = {},
) {
  const options = { cwd, input, encoding: 'utf8', timeout: 60_000, maxBuffer: Infinity } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [`--max-old-space-size=${megabytes}`, CLI, ...args],
    options,
  );
  return { code: status, output: stdout + stderr };
}
