import { lstatSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { UserError } from '../../common/user-error.ts';
import { causeOf, writeWhole } from '../../project/files.ts';
import { filesIn, packed } from './pack.ts';

export type Starter = 'hardened' | 'lesson';

/** The package is on no registry, so each project keeps a copy that a clone can install. */
const COPY = `vendor/flowlatch-${manifest.version}.tgz`;

export const DEPENDENCIES: Readonly<Record<string, string>> = {
  '@types/node': manifest.devDependencies['@types/node'],
  flowlatch: `file:${COPY}`,
  typescript: manifest.devDependencies.typescript,
  vitest: manifest.devDependencies.vitest,
  zod: manifest.dependencies.zod,
};

const SCRIPTS = {
  build: 'flowlatch build',
  lint: 'flowlatch lint workflows',
  typecheck: 'tsc',
  test: 'tsc && vitest run && flowlatch build --check && flowlatch test',
};

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'preserve',
    types: ['node'],
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ['templates', 'test'],
};

/** A folder may have these already. The project works beside them, as it would not beside another's template. */
const MAY_EXIST = /^(?:[^/]+|vendor\/.*)$/;

/** Makes a project in a folder, and says which files it wrote and which it left as they were. */
export function initProject(folder: string, starter: Starter): { written: string[]; kept: string[] } {
  const files = projectFiles(folder, starter);
  const kept = [...files.keys()].filter((path) => isTaken(join(folder, path)));
  const inTheWay = kept.filter((path) => !MAY_EXIST.test(path));
  if (inTheWay.length > 0)
    throw new UserError(
      `${folder} already has ${inTheWay.join(', ')}. Nothing was written: give another folder, such as \`flowlatch init my-triage\``,
    );
  const written = [...files.keys()].filter((path) => !kept.includes(path));
  for (const path of written) writeWhole(join(folder, path), files.get(path)!);
  return { written, kept };
}

function isTaken(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${causeOf(error)}`);
  }
}

function projectFiles(folder: string, starter: Starter): Map<string, string | Uint8Array> {
  const dist = dirname(createRequire(import.meta.url).resolve('flowlatch'));
  const source = join(dist, 'starter', starter);
  const project = { name: packageName(folder), private: true, type: 'module', scripts: SCRIPTS };
  return new Map<string, string | Uint8Array>([
    ['package.json', jsonText({ ...project, devDependencies: DEPENDENCIES })],
    ['tsconfig.json', jsonText(TSCONFIG)],
    [
      'flowlatch.config.json',
      jsonText({ $schema: './node_modules/flowlatch/schema/config.json', version: 1 }),
    ],
    ['.gitignore', 'node_modules/\n.env\n'],
    ...filesIn(source).map((path) => [path, readFileSync(join(source, path))] as const),
    [COPY, packed(dirname(dist))],
    // The usual .gitignore for Node leaves tarballs out.
    ['vendor/.gitignore', '!*.tgz\n'],
  ]);
}

function packageName(folder: string): string {
  const name = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-');
  // A project of that name would import itself.
  return name && !Object.hasOwn(DEPENDENCIES, name) ? name : 'workflows';
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
