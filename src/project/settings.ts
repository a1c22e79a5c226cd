import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch/posix.js';
import type { Config } from '../lint/schemas.ts';
import { validateConfig } from '../lint/validators.generated.ts';
import { BASELINE_FILE, readBaseline, type BaselineFile } from './baseline.ts';
import { findInProject, leadsOut, pathFrom } from './folders.ts';
import { loadNodeDescriptions } from './node-descriptions.ts';
import { readStored } from './stored.ts';

export const CONFIG_FILE = 'flowlatch.config.json';

/** A project's config and baseline. */
export interface Settings {
  readonly config: Config;
  readonly configPath?: string;
  readonly baseline?: BaselineFile;
}

/** A path in place of the usual file, or `false` for none. */
export interface SettingsChoice {
  readonly config?: string | false;
  readonly baseline?: string | false;
}

/** Reads the settings of the working folder. Those beside an export are never looked at: its author wrote them. */
export function readSettings(choice: SettingsChoice = {}): Settings {
  const configPath = (choice.config ?? nearest(CONFIG_FILE)) || undefined;
  const config = configPath ? readConfig(configPath) : {};
  const usual = choice.config !== false && usualBaselinePath(configPath);
  const baselinePath = choice.baseline ?? (usual && existsSync(usual) && usual);
  return { config, configPath, baseline: baselinePath ? readBaseline(baselinePath) : undefined };
}

export function usualBaselinePath(configPath: string | undefined): string {
  return configPath ? join(dirname(configPath), BASELINE_FILE) : (nearest(BASELINE_FILE) ?? BASELINE_FILE);
}

function nearest(name: string): string | undefined {
  const path = findInProject(name);
  return path && relative('.', path);
}

function readConfig(path: string): Config {
  const config = readStored(path, validateConfig) as Config;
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
