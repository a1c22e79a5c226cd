import { decode } from '../../export/read.ts';
import { linksAmong, type GivenFile, type Links } from '../../lint/given.ts';
import type { LintOptions } from '../../lint/lint.ts';
import { kindOf } from '../../project/file-kinds.ts';
import { findFiles, isArchive } from '../../project/files.ts';
import { lintOptionsFor } from '../../project/lint-options.ts';
import { lintBytes, unread, type Linted } from './file.ts';
import { lintFiles, type LintRun } from './files.ts';

/** A result, with whether its file has to be a workflow, or the path of a file that may hold one and was not checked. */
export type Input = (Linted & { readonly isNamed: boolean }) | { readonly unchecked: string };

/** Lints the named files, and what the named folders and archives hold. `asFound` treats them all as in a folder. */
export async function* lintInputs(
  paths: readonly string[],
  run: LintRun,
  asFound: boolean,
): AsyncGenerator<Input> {
  const exports = new Map<string, boolean>();
  const archives = new Map<string, boolean>();
  for (const { path, inFolder } of findFiles(paths, /^/, true)) {
    const isNamed = !inFolder && !asFound;
    const namedKind = isArchive(path) ? 'archive' : 'export';
    const kind = isNamed || path === '-' ? namedKind : kindOf(path);
    if (kind === 'export') exports.set(path, isNamed || !!exports.get(path));
    else if (kind === 'archive') archives.set(path, isNamed || !!archives.get(path));
    else if (kind === 'unchecked') yield { unchecked: path };
  }
  for await (const linted of lintFiles([...exports.keys()], run))
    yield { ...linted, isNamed: exports.get(linted.file.path)! };
  for (const [path, isNamed] of archives) {
    let isEmpty = true;
    for await (const input of lintArchive(path, run)) {
      isEmpty &&= 'unchecked' in input || !!input.file.notAWorkflow;
      yield input;
    }
    if (isEmpty && isNamed) yield { ...unread(path, 'it is an archive with no workflow in it'), isNamed };
  }
}

/** A workflow in an archive finds those that it calls in the same archive. */
async function* lintArchive(archive: string, { preset, settings }: LintRun): AsyncGenerator<Input> {
  const optionsFor = (path: string): LintOptions => lintOptionsFor(path, preset, settings);
  let links: Links | undefined;
  const { membersOf } = await import('../../project/archive.ts');
  for await (const member of membersOf(archive)) {
    const { path } = member;
    if ('error' in member) {
      yield { ...unread(path, member.error), isNamed: false };
      continue;
    }
    const kind = kindOf(path, (most) => member.bytes.subarray(0, most));
    if (kind === 'unchecked') yield { unchecked: path };
    if (kind !== 'export') continue;
    if (!links && callsOthers(member.bytes)) links = await linksIn(archive, optionsFor);
    const { file, read } = lintBytes(path, member.bytes, { ...optionsFor(path), ...links });
    const findings = file.findings.map((finding) => ({ ...finding, fixable: undefined }));
    yield { file: { ...file, findings }, read, isNamed: false };
  }
}

/** An archive is read a member at a time, and is held whole only if one of them may need another. */
function callsOthers(bytes: Uint8Array): boolean {
  return /"(?:workflowId|errorWorkflow)\\?"/.test(decode(bytes));
}

async function linksIn(archive: string, optionsFor: (path: string) => LintOptions): Promise<Links> {
  const { membersOf } = await import('../../project/archive.ts');
  const files: GivenFile[] = [];
  for await (const member of membersOf(archive)) {
    if ('bytes' in member && kindOf(member.path, (most) => member.bytes.subarray(0, most)) === 'export')
      files.push({ content: () => member.bytes, options: () => optionsFor(member.path) });
  }
  return linksAmong(() => files);
}
