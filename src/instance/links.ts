// Which workflow in one environment each of the project's exports is.
import { resolve } from 'node:path';
import { referenceTo } from '../export/placeholders.ts';
import { prefixed } from '../project/environments.ts';
import type { ExportFile, LinkedExports } from '../project/linked-exports.ts';
import type { Bindings } from './bindings.ts';
import { recordFor, recordNear } from './record.ts';
import { referencesIn } from './references.ts';
import type { Target } from './target.ts';

/** How the export at `path` is bound, as far as the record now tells. */
export function bindingsFor(
  path: string,
  { environment, key }: Pick<Target, 'environment' | 'key'>,
  exports: LinkedExports,
): Bindings {
  return {
    environment,
    link(written) {
      const [file, other] = exports.matching(written, path);
      const id = file && !other ? recordFor(key, file.path).last?.id : undefined;
      return id ? { id, name: prefixed(file!.workflow.name ?? '', environment) } : undefined;
    },
    unlink(id) {
      const record = recordNear(key, path);
      const entry = record.entries.find((one) => one.id === id);
      const { name, json } = (entry && exports.at(record.pathOf(entry))?.workflow) ?? {};
      return name ? { id: typeof json?.id === 'string' ? json.id : referenceTo(name), name } : undefined;
    },
  };
}

/** Those of the files that one of them refers to. */
export function referredBy<File extends ExportFile>(
  { path, workflow }: ExportFile,
  files: readonly File[],
  exports: LinkedExports,
): File[] {
  const paths = referencesIn(workflow).flatMap(({ id }) =>
    exports.matching(id, path).map((one) => resolve(one.path)),
  );
  return paths.flatMap((wanted) => files.filter((file) => resolve(file.path) === wanted));
}

/** Each file after those that it refers to, unless they refer back to it. */
export function referredFirst<File extends ExportFile>(
  files: readonly File[],
  exports: LinkedExports,
): File[] {
  const [entered, ordered] = [new Set<File>(), [] as File[]];
  const enter = (file: File): void => {
    if (entered.has(file)) return;
    entered.add(file);
    referredBy(file, files, exports).forEach(enter);
    ordered.push(file);
  };
  files.forEach(enter);
  return ordered;
}
