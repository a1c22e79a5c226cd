// Only a run of a template gives its export for certain, and `push` runs no one's code. So `build` leaves a stamp in
// the user's cache: a digest of the export together with the files that it was built from.
import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { tryParse, valueAt } from '../../common/json.ts';
import { reach } from '../../export/graph.ts';
import { readText, writeWhole } from '../../project/files.ts';
import { isFile } from './templates.ts';

/** Notes that the export is what the template now builds. */
export function stamp(template: string, exportPath: string): void {
  try {
    const content = { template: resolve(template), digest: digestOf(template, exportPath) };
    writeWhole(stampPath(exportPath), JSON.stringify(content));
  } catch {
    // The export is right all the same, and `push` says that it has no stamp.
  }
}

/** Why the export may differ from what its template builds. Undefined if it is current, or has no template. */
export function stalenessOf(exportPath: string): string | undefined {
  const path = stampPath(exportPath);
  const stamped = isFile(path) ? tryParse(readText(path)) : undefined;
  const template = valueAt(stamped, ['template']);
  if (typeof template === 'string' && isFile(template)) {
    if (valueAt(stamped, ['digest']) === digestOf(template, exportPath)) return undefined;
    return `${exportPath}, ${relative('.', template)} or a file that it uses has changed since the last build`;
  }
  const usual = usualTemplate(exportPath);
  return usual && `${exportPath} has not been built here, so it may differ from ${usual}`;
}

function stampPath(exportPath: string): string {
  const name = createHash('sha256').update(realpathSync(exportPath)).digest('hex');
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'flowlatch', 'built', name);
}

function digestOf(template: string, exportPath: string): string {
  const hash = createHash('sha256');
  for (const file of [exportPath, ...reach([resolve(template)], filesNamedIn)]) {
    const bytes = readFileSync(file);
    hash.update(`${bytes.length}:`).update(bytes);
  }
  return hash.digest('hex');
}

/** The template that `build`, with its usual folders, makes this export from. */
function usualTemplate(exportPath: string): string | undefined {
  const steps = resolve(exportPath).split(sep);
  const at = steps.lastIndexOf('workflows');
  if (at < 0) return undefined;
  const stem = relative('.', steps.with(at, 'templates').join(sep)).replace(/\.json$/i, '');
  return ['.ts', '.mts', '.cts'].map((extension) => stem + extension).find(isFile);
}

const SCRIPT = /\.[cm]?[jt]s$/;
/** In an import, or anywhere else, such as `new URL('./prompt.txt', import.meta.url)`. */
const RELATIVE_PATH = /['"`](\.\.?\/[^'"`\p{Cc}]{1,200})['"`]/gu;

function filesNamedIn(source: string): string[] {
  if (!SCRIPT.test(source)) return [];
  return [...readText(source).matchAll(RELATIVE_PATH)].flatMap(([, written]) => {
    const path = join(dirname(source), written!);
    return [path, path.replace(/js$/, 'ts'), `${path}.ts`, join(path, 'index.ts')].find(isFile) ?? [];
  });
}
