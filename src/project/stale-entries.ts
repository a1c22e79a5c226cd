import { relative } from 'node:path';
import type { FileResult } from '../lint/finding.ts';
import { entriesFor } from './baseline.ts';
import { leadsOut } from './folders.ts';
import { idleSettings } from './idle-settings.ts';
import { applyingTo, baseOf, type Settings } from './settings.ts';

/** Watches a run for ignores and baseline entries that have outlived their findings, and for settings that fit nothing. */
export interface StaleEntries {
  see(file: FileResult): void;
  notices(): string[];
}

/** `paths` are those that the run was given. An ignore is judged only if they cover all of its files. */
export function trackStaleEntries(settings: Settings, paths: readonly string[]): StaleEntries {
  const { config, configPath = '', baseline } = settings;
  // By value, since a result from another thread holds copies.
  const needed = new Set<string>();
  const seen: string[] = [];
  let mended = 0;
  const isCovered = (pattern: string): boolean =>
    paths.some((path) => !leadsOut(relative(path, baseOf(pattern, configPath))));
  return {
    see({ path, error, overruled, ignored = [], baselined = 0 }) {
      seen.push(path);
      // A file that was not read, or was judged without these settings, may still need them.
      const isUnknown = error || overruled;
      for (const ignore of isUnknown ? applyingTo(path, config.ignore, settings) : ignored)
        needed.add(JSON.stringify(ignore));
      if (baseline && !isUnknown) mended += entriesFor(baseline, path).length - baselined;
    },
    notices() {
      const notices = (config.ignore ?? [])
        .filter((ignore) => !needed.has(JSON.stringify(ignore)) && ignore.files.every(isCovered))
        .map(({ rule, node, files }) => {
          const place = `${node ? `"${node}" in ` : ''}${files.join(', ')}`;
          return `${configPath}: the ignore of ${rule} for ${place} no longer matches a finding: delete it`;
        });
      if (mended > 0) {
        notices.push(
          `${baseline?.path}: ${mended} of its findings no longer occur: --write-baseline drops them`,
        );
      }
      return [...idleSettings(settings, seen), ...notices];
    },
  };
}
