import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch/posix.js';
import type { Config } from '../lint/schemas.ts';
import { validateConfig } from '../lint/validators.generated.ts';
import { BASELINE_FILE, readBaseline, type BaselineFile } from './baseline.ts';
import { findInProject, leadsOut, pathFrom } from './folders.ts';
import { loadNodeDescriptions } from './node-descriptions.ts';
import { readStored } from './stored.ts';
import { isTrusted } from './trust.ts';

export const CONFIG_FILE = 'flowlatch.config.json';

/** A project's config and baseline. */
export interface Settings {
  readonly config: Config;
  readonly configPath?: string;
  readonly baseline?: BaselineFile;
  /** The paths of those two that may not hide an error. */
  readonly untrusted: readonly string[];
  /** What they were read by, so that another thread can read the same. */
  readonly choice: SettingsChoice;
}

/** A path in place of the usual file, or `false` for none. */
export interface SettingsChoice {
  readonly config?: string | false;
  readonly baseline?: string | false;
  /** Those that are found may hide errors, whichever copy of flowlatch this is. */
  readonly trust?: boolean;
  /** The findings are to be written to a baseline. */
  readonly writeBaseline?: boolean;
}

/** Reads the settings of the working folder. Those beside an export are never looked at: its author wrote them. */
export function readSettings(choice: SettingsChoice = {}): Settings {
  const { config: namedConfig, baseline: namedBaseline, trust } = choice;
  const configPath = (namedConfig ?? nearest(CONFIG_FILE)) || undefined;
  const usual = namedConfig !== false && usualBaselinePath(configPath);
  const baselinePath = namedBaseline ?? (usual && existsSync(usual) && usual);
  const found = trust ? [] : [!namedConfig && configPath, !namedBaseline && baselinePath];
  const untrusted = found.flatMap((path) => (path && !isTrusted(path) ? path : []));
  return {
    config: configPath ? readConfig(configPath, !untrusted.includes(configPath)) : {},
    configPath,
    baseline: baselinePath ? readBaseline(baselinePath) : undefined,
    untrusted,
    choice,
  };
}

export function usualBaselinePath(configPath: string | undefined): string {
  return configPath ? join(dirname(configPath), BASELINE_FILE) : (nearest(BASELINE_FILE) ?? BASELINE_FILE);
}

function nearest(name: string): string | undefined {
  const path = findInProject(name);
  return path && relative('.', path);
}

function readConfig(path: string, mayHideErrors: boolean): Config {
  const config = readStored(path, validateConfig) as Config;
  // A description can hide an error too, such as by giving a node another default operation.
  if (mayHideErrors)
    for (const file of config.nodeDescriptions ?? []) loadNodeDescriptions(join(dirname(path), file));
  return config;
}

const matchers = new WeakMap<readonly string[], (path: string) => boolean>();

/** The overrides or ignores that apply to an export. None applies to stdin, or outside the config's folder. */
export function applyingTo<Entry extends { files: readonly string[] }>(
  path: string,
  entries: readonly Entry[] | undefined,
  { configPath }: Settings,
): Entry[] {
  if (!entries || !configPath || path === '-') return [];
  const file = pathFrom(dirname(configPath), path);
  return leadsOut(file) ? [] : entries.filter(({ files }) => matcherFor(files)(file));
}

function matcherFor(files: readonly string[]): (path: string) => boolean {
  if (!matchers.has(files)) {
    const patterns = files.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, '')}/**`]);
    matchers.set(files, picomatch(patterns, { dot: true }));
  }
  return matchers.get(files)!;
}

/** The file or folder that holds everything which a pattern can match. */
export function baseOf(pattern: string, configPath: string): string {
  const literal = join(dirname(configPath), pattern);
  return existsSync(literal) ? literal : join(dirname(configPath), picomatch.scan(pattern).base);
}
