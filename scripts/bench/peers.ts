import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { installN8n } from '../n8n/install.ts';
import { BARE_NODE, flowlatch, ms, printTable, ROOT, timeSideBySide, type Job } from './measure.ts';

const PEERS = { '@replikanti/flowlint-core': '0.12.1', '@n8n/workflow-sdk': '0.34.0', jiti: '2.7.0' };

/** Outside the project, since the peers are no dependencies of it. */
const FOLDER = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'flowlatch/peers');

function driver(name: string, ...args: string[]): Job {
  cpSync(join(ROOT, 'scripts/bench/peers'), FOLDER, { recursive: true });
  if (!Object.keys(PEERS).every((peer) => existsSync(join(FOLDER, 'node_modules', peer)))) {
    writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
    execFileSync('npm', ['install', '--ignore-scripts', '--silent'], { cwd: FOLDER, stdio: 'inherit' });
  }
  return { args: [join(FOLDER, `${name}.cjs`), ...args] };
}

export function benchLint(file: string, folder: string): void {
  const n8nPackages = join(installN8n().n8n, '../../..');
  const row = (label: string, target: string, rounds: number, aboveBare: boolean): string[] => {
    const [bare, ...times] = timeSideBySide(
      rounds,
      BARE_NODE,
      driver('floor', target),
      driver('flowlint', target),
      driver('sdk-validate', target),
      driver('sdk-schemas', target, n8nPackages),
      flowlatch('lint', target),
    );
    const [, flowlint, sdk, withSchemas, ours] = times;
    const base = aboveBare ? bare : 0;
    const ratios = [Math.min(flowlint, sdk), withSchemas].map((peer) => (ours - base) / (peer - base));
    return [label, ms(bare), ...times.map(ms), ...ratios.map((ratio) => ratio.toFixed(2))];
  };
  printTable('lint, beside its peers', [
    [
      'Input',
      'Bare Node',
      'Read and parse',
      'flowlint',
      "n8n's SDK",
      'With its schemas',
      'flowlatch',
      'Ratio to the fastest peer',
      'To the SDK with schemas',
    ],
    row(`${basename(file)}, above bare Node`, file, 21, true),
    row(`${basename(folder)}/`, folder, 5, false),
  ]);
}

const TEMPLATES = ['lab', 'company'];

/** The SDK builds the same two workflows, from source that it wrote itself and through the same loader. */
export function benchBuild(scratch: string): void {
  const sources = TEMPLATES.map((name) => join(FOLDER, `${name}.ts`));
  const theirs = driver('sdk-build', ...sources);
  const sdk = createRequire(join(FOLDER, 'any'))('@n8n/workflow-sdk') as {
    emitInstanceAi(json: unknown): string;
  };
  TEMPLATES.forEach((name, at) => {
    writeFileSync(
      sources[at]!,
      sdk.emitInstanceAi(JSON.parse(readFileSync(join(ROOT, `workflows/${name}.json`), 'utf8'))),
    );
  });
  const ours = {
    ...flowlatch(
      'build',
      ...TEMPLATES.map((name) => `templates/${name}.ts`),
      '--out',
      join(scratch, 'built'),
    ),
    cwd: ROOT,
  };
  const [peer, own] = timeSideBySide(11, theirs, ours);
  printTable("build of the lesson's two templates", [
    ["n8n's SDK", 'flowlatch, with its lint', 'Ratio'],
    [ms(peer), ms(own), (own / peer).toFixed(2)],
  ]);
}
