// All that the runner takes from installed packages. The page for an exercise puts its own copy in this file's place.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export { isBuiltin } from 'node:module';

const requireBeside = (name: string): NodeJS.Require =>
  createRequire(createRequire(import.meta.url).resolve(name));

export const requireInN8n = (): NodeJS.Require => requireBeside('n8n-workflow/dist/cjs/utils.js');

/** One of the modules or dependencies of n8n's package. */
export const fromN8n = (name: string): unknown => requireInN8n()(name);

/** The files that the sandbox loads. */
export const FILES = {
  jmespath: (): string => requireInN8n().resolve('jmespath'),
  text: (): string => requireInN8n().resolve('./extensions/string-extensions.js'),
  luxon: (): string =>
    join(dirname(createRequire(import.meta.url).resolve('luxon/package.json')), 'build/global/luxon.min.js'),
  quickjs: (): string =>
    requireBeside('quickjs-emscripten').resolve('@jitl/quickjs-wasmfile-release-sync/wasm'),
};

export const installedFile = (name: keyof typeof FILES): Buffer => readFileSync(FILES[name]());
