import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

/** The version whose behaviour the runner follows. */
export const N8N_VERSION = '2.40.7';

export interface Installation {
  /** The Node 24 that n8n needs. */
  readonly node: string;
  readonly n8n: string;
}

/** Finds n8n in `N8N_DIR` or the user's cache, and installs it there first if need be: some minutes, and 2.7 GB. */
export function installN8n(): Installation {
  const wanted =
    process.env.N8N_DIR ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'flowlatch/n8n');
  mkdirSync(wanted, { recursive: true });
  const folder = realpathSync(wanted);
  const prefix = installNode(join(dirname(folder), 'node24'));
  // The database driver is built last, so an install that was cut short is done again.
  if (!existsSync(join(folder, 'node_modules/sqlite3/build/Release/node_sqlite3.node')))
    installPackages(folder, prefix);
  return { node: join(prefix, 'bin/node'), n8n: join(folder, 'node_modules/n8n/bin/n8n') };
}

function installNode(prefix: string): string {
  if (existsSync(join(prefix, 'bin/node'))) return prefix;
  if (process.versions.node.startsWith('24.')) return dirname(dirname(process.execPath));
  try {
    execFileSync(
      'micromamba',
      ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=24'],
      { stdio: 'inherit' },
    );
  } catch (cause) {
    throw new Error(`n8n needs Node 24: run this with it, unpack it into ${prefix}, or install micromamba`, {
      cause,
    });
  }
  return prefix;
}

function installPackages(folder: string, prefix: string): void {
  console.error(`Installing n8n ${N8N_VERSION} into ${folder}`);
  const bin = join(prefix, 'bin');
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, CPATH: join(prefix, 'include') };
  const inFolder = (cwd: string, command: string, ...words: string[]): unknown =>
    execFileSync(join(bin, command), words, { cwd, env, stdio: 'inherit' });

  if (!existsSync(join(folder, 'package.json')))
    writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  inFolder(
    folder,
    'npm',
    'install',
    '--prefix',
    folder,
    '--save-exact',
    '--ignore-scripts',
    `n8n@${N8N_VERSION}`,
  );
  const gyp = join(prefix, 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
  inFolder(join(folder, 'node_modules/sqlite3'), 'node', gyp, 'rebuild', `--nodedir=${prefix}`, '--jobs=max');
}
