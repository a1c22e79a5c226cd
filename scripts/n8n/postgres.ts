import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from './server.ts';

export interface Postgres {
  /** The data of a credential in n8n. */
  readonly login: { host: string; port: number; user: string; database: string; password: string };
  /** Runs SQL, and gives what psql prints. */
  sql(text: string): string;
  stop(): Promise<void>;
}

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

/** Debian's server if it is there, or else conda-forge's. That goes where any user can read, since Postgres refuses root. */
function installPostgres(): string {
  const [version] = existsSync(DEBIAN) ? readdirSync(DEBIAN) : [];
  if (version && existsSync(join(DEBIAN, version, 'bin/initdb'))) return join(DEBIAN, version, 'bin');
  const prefix = join(tmpdir(), 'flowlatch-postgres');
  if (!existsSync(join(prefix, 'bin/initdb')))
    execFileSync('micromamba', [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      'postgresql',
    ]);
  return join(prefix, 'bin');
}

/** Starts an empty server on a free loopback port. */
export async function startPostgres(): Promise<Postgres> {
  const bin = installPostgres();
  const folder = mkdtempSync(join(tmpdir(), 'flowlatch-postgres-'));
  const isRoot = process.getuid?.() === 0;
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const asOwner = { cwd: folder, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const login = {
    host: '127.0.0.1',
    port: await freePort(),
    user: 'test',
    database: 'postgres',
    password: '',
  };
  const setup = [
    '-D',
    folder,
    '-U',
    login.user,
    '--auth=trust',
    '--encoding=UTF8',
    '--no-locale',
    '--no-sync',
  ];
  execFileSync(join(bin, 'initdb'), setup, asOwner);
  const address = ['-h', login.host, '-p', `${login.port}`];
  const server = spawn(join(bin, 'postgres'), ['-D', folder, ...address, '-k', folder, '-F'], {
    ...asOwner,
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  const psql = [...address, '-U', login.user, '-d', login.database, '-XAtq', '-v', 'ON_ERROR_STOP=1'];
  const sql = (input: string): string =>
    execFileSync(join(bin, 'psql'), psql, { input, encoding: 'utf8', stdio: 'pipe' });
  const stop = async (): Promise<void> => {
    server.kill('SIGINT');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  for (let tries = 1; ; tries++) {
    try {
      sql('SELECT 1');
      return { login, sql, stop };
    } catch (cause) {
      if (tries < 100) await sleep(200);
      else throw await stop().then(() => new Error('Postgres did not start', { cause }));
    }
  }
}
