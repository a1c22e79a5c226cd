import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import type { createJiti, Jiti, JitiOptions, ModuleCache } from 'jiti';
import type * as Zod from 'zod';
import { UserError } from '../../common/user-error.ts';
import { decode } from '../../export/read.ts';
import { MISREAD } from '../../project/encoding.ts';
import { markOwn } from '../guard/deferred.ts';
import { installGuards } from '../guard/guards.ts';
import { instrument } from '../guard/instrument.ts';
import { guardingPackagesIfNeeded } from '../guard/packages.ts';
import { refusingStrays } from '../strays.ts';
import { IMPORTERS, importersFor, isInPackage, namespaceOf, withImporters, type Run } from './importers.ts';

const ownRequire = createRequire(import.meta.url);

/** Gives the default export of a template. */
export type Load = (path: string) => Promise<unknown>;

/** The text to run for a file, given the one on disk. */
export type SourceOf = (path: string, onDisk: string) => string;

/** What a template threw, as `cause`, and the file that was running: the template, or one that it imports. */
export class LoadError extends Error {
  readonly file: string;
  /** The template, and the files that it had imported. */
  readonly loaded: readonly string[];

  constructor(file: string, cause: unknown, loaded: readonly string[] = []) {
    super(`${file} failed`, { cause });
    this.file = file;
    this.loaded = loaded;
  }
}

/**
 * Runs users' TypeScript. Its `flowlatch` is this very package, installed there or not.
 * Babel loads only for a file that is not in jiti's cache.
 */
export function loaderFor(api: object = ownRequire('flowlatch') as object, sourceOf?: SourceOf): Load {
  markOwn(api);
  const project = resolve('package.json');
  let run: Run;
  const virtualModules = {
    flowlatch: api,
    get zod(): unknown {
      return zodFor(createRequire(project));
    },
    [IMPORTERS]: (own: Jiti) => importersFor(own, run),
  };
  // Each template runs its helpers afresh, so that it builds the same alone as after any other.
  const options = { virtualModules, interopDefault: false, moduleCache: false };
  const jiti = instrumentingJiti(project, options, sourceOf);

  async function runTemplate(path: string, source: string, guardsPackages: boolean): Promise<unknown> {
    const modules: ModuleCache = {};
    run = { modules, guardsPackages };
    const ownFiles = (): string[] =>
      Object.keys(modules).filter((file, at) => at === 0 || !isInPackage(file));
    const filename = resolve(path);
    const exports = await refusingStrays(
      async () => jiti.evalModule(source, { filename, async: true, cache: modules, forceTranspile: true }),
      () => Object.values(modules).map((module): unknown => module.exports),
    )
      .catch((error: unknown) => {
        const running = ownFiles().findLast((file) => !modules[file]!.loaded);
        throw new LoadError(running ?? path, error, ownFiles());
      })
      .finally(() => ownFiles().slice(1).forEach(checkEncoding));
    return namespaceOf(path, exports).default;
  }

  return async (path) => {
    const source = decode(readFileSync(path));
    // The template itself may be UTF-16. jiti reads the modules after it, and only as UTF-8.
    if (source.includes('\uFFFD')) checkEncoding(path);
    return guardingPackagesIfNeeded((guardsPackages) => runTemplate(path, source, guardsPackages));
  };
}

function instrumentingJiti(project: string, options: JitiOptions, sourceOf?: SourceOf): Jiti {
  installGuards();
  const create = ownRequire('jiti') as typeof createJiti;
  const plain = create(project, { ...options, fsCache: false });
  const transform: NonNullable<JitiOptions['transform']> = (file) => {
    // CommonJS need not keep the rules of strict mode.
    const babel = file.ts
      ? {}
      : { sourceType: 'unambiguous', parserOpts: { allowReturnOutsideFunction: true } };
    return { code: `return ${instrument(withImporters(plain.transform({ ...file, babel }), file.async))}` };
  };
  if (sourceOf) {
    // jiti's cache goes by the text on disk.
    const results = new Map<string, ReturnType<typeof transform>>();
    return create(project, {
      ...options,
      fsCache: false,
      transform(file) {
        const source = sourceOf(resolve(file.filename!), file.source);
        const key = JSON.stringify([file.filename, file.async, source]);
        if (!results.has(key)) results.set(key, transform({ ...file, source }));
        return results.get(key)!;
      },
    });
  }
  // jiti's cache knows nothing of `transform`. This file's name in the package has a hash of its code.
  const { fsCache } = create(project).options;
  return create(project, {
    ...options,
    fsCache: typeof fsCache === 'string' && join(fsCache, `flowlatch-${basename(import.meta.url)}`),
    transform,
  });
}

/** A letter in another encoding would reach n8n as U+FFFD. */
function checkEncoding(file: string): void {
  if (!isUtf8(readFileSync(file))) throw new LoadError(file, new UserError(MISREAD));
}

/** The package's copy of zod, which loads sooner, unless the project has another version. */
function zodFor(projectRequire: NodeJS.Require): unknown {
  const ours = ownRequire(join(dirname(ownRequire.resolve('flowlatch')), 'zod.cjs')) as typeof Zod;
  const { major, minor, patch } = ours.core.version;
  const manifests = projectRequire.resolve.paths('zod')!.map((folder) => join(folder, 'zod/package.json'));
  const manifest = manifests.find(existsSync);
  const isSame =
    !manifest || (projectRequire(manifest) as { version: string }).version === `${major}.${minor}.${patch}`;
  return isSame ? ours : projectRequire('zod');
}
