import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { maskFor } from '../analysis/secrets/mask.ts';
import { toTemplate } from '../builder/import/import.ts';
import { findSources, isCurrent, type FoundSource } from '../builder/templates/templates.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, workflowsIn } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import { causeOf, readBytes, unreadable, writeWhole } from '../project/files.ts';
import { checkEncoding } from '../project/encoding.ts';
import { printable } from '../report/terminal.ts';
import { sheltered } from './interrupts.ts';
import { EXIT, exitWith, print, tell } from './output.ts';

export interface ImportOptions {
  readonly out?: string;
  readonly force?: boolean;
}

interface Session extends ImportOptions {
  /** Which export each template comes from, by its path in lower case, as macOS and Windows compare them. */
  readonly sources: Map<string, string>;
}

export async function importFiles(paths: readonly string[], options: ImportOptions): Promise<void> {
  const session: Session = { ...options, sources: new Map() };
  for (const file of findSources(paths, /\.json$/i, { from: 'workflows', to: 'templates', out: options.out }))
    await importFile(file, session).catch((error: unknown) =>
      fail(error instanceof UserError ? error.message : `cannot read ${file.path}: ${causeOf(error)}`),
    );
  if (session.sources.size === 0 && !process.exitCode)
    throw new UserError(`found no workflow in ${paths.join(', ')}`);
}

function fail(message: string): void {
  tell(`error: ${printable(message)}`);
  exitWith(EXIT.trouble);
}

async function importFile({ path, inFolder, folder }: FoundSource, session: Session): Promise<void> {
  const bytes = await readBytes(path);
  const read = readExport(bytes);
  if (read.fault?.kind === 'other' && inFolder) return;
  if (read.fault) return fail(unreadable(path, read.text, read.fault).message);
  checkEncoding(path, bytes);
  const mask = maskFor(read);
  const workflows = workflowsIn(read);
  const isAlone = workflows.length === 1;
  for (const [at, workflow] of workflows.entries()) {
    const suffix = isAlone ? [] : [at + 1, ...wordsOf(mask(workflow.name ?? ''))];
    const output = join(folder, `${[stemOf(path), ...suffix].join('-')}.ts`);
    const from = isAlone ? path : `workflow ${at + 1} of ${path}`;
    await importOne(workflow, from, output, session).catch((error: unknown) =>
      fail(mask(`cannot import ${from}: ${causeOf(error)}`)),
    );
  }
}

/** `build` passes over x.test.ts, x.d.ts and hidden files. */
function stemOf(path: string): string {
  const stem = path === '-' ? '' : basename(path).replace(/\.json$/i, '');
  return stem.replace(/^\.+/, '').replace(/\.(d|test|spec)$/, '-$1') || 'workflow';
}

function wordsOf(name: string): string[] {
  return (name.toLowerCase().match(/[a-z\d]{1,20}/g) ?? []).slice(0, 6);
}

async function importOne(
  workflow: Workflow,
  from: string,
  output: string,
  { force, sources }: Session,
): Promise<void> {
  const earlier = sources.get(output.toLowerCase());
  if (earlier) throw new UserError(`${earlier} also becomes ${output}: rename one`);
  const source = await toTemplate(workflow, basename(output, '.ts'));
  sources.set(output.toLowerCase(), from);
  if (isCurrent(output, source)) return print(`${printable(`${output} is up to date`)}\n`);
  if (existsSync(output) && !force)
    throw new UserError(`${output} already exists. Add --force to replace it`);
  await sheltered(() => writeWhole(output, source));
  print(`${printable(`Wrote ${output} from ${from}`)}\n`);
}
