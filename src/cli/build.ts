import { utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { maskFor } from '../analysis/secrets/mask.ts';
import { newerSource } from '../builder/templates/dates.ts';
import { failureOf, failureTexts, type Failure } from '../builder/templates/failures.ts';
import { loaderFor, type Load } from '../builder/templates/load.ts';
import { checkReplaceable } from '../builder/templates/replace.ts';
import { buildTemplate, findTemplates, isCurrent, type Template } from '../builder/templates/templates.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, workflowsIn, type Export } from '../export/read.ts';
import { isError, type Finding } from '../lint/finding.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { tablesOf } from '../nodes/tables.ts';
import { writeWhole } from '../project/files.ts';
import { pathFrom } from '../project/folders.ts';
import { optionsAmong } from '../project/given.ts';
import { LinkedExports } from '../project/linked-exports.ts';
import { CONFIG_FILE, readSettings } from '../project/settings.ts';
import { findingText } from '../report/findings-text.ts';
import { printable } from '../report/terminal.ts';
import { warnOfIdleSettings } from './idle-settings.ts';
import { sheltered } from './interrupts.ts';
import { EXIT, exitWith, paint, print, tell } from './output.ts';

export interface BuildOptions {
  readonly out?: string;
  readonly check?: boolean;
  readonly force?: boolean;
  readonly lint: boolean;
  readonly preset?: Preset;
}

interface Session extends BuildOptions {
  readonly load: Load;
  /** By the export's path in lower case, as macOS and Windows compare them. */
  readonly built: Map<string, Template>;
  readonly tables: Set<string>;
}

interface Draft extends Template {
  readonly text: string;
  readonly read: Export;
}

export async function build(paths: readonly string[], options: BuildOptions): Promise<void> {
  const session: Session = { ...options, load: loaderFor(), built: new Map(), tables: new Set() };
  const failures: Failure[] = [];
  const failing = (template: Template) => (error: unknown) =>
    void failures.push(failureOf(template.path, error));
  // All are built before any is linted, since one may refer to another.
  const drafts: Draft[] = [];
  for (const template of findTemplates(paths, options.out)) {
    const draft = await draftOf(template, session).catch(failing(template));
    if (draft) drafts.push(draft);
  }
  const exports = new LinkedExports(
    drafts.flatMap(({ output, read }) => workflowsIn(read).map((workflow) => ({ path: output, workflow }))),
  );
  for (const draft of drafts) await finish(draft, exports, session).catch(failing(draft));
  for (const text of failureTexts(failures)) tell(`error: ${text}`);
  if (failures.length > 0) exitWith(EXIT.trouble);
  else if (session.built.size === 0)
    throw new UserError(
      `found no template in ${paths.join(', ')}: a template is a .ts file with a default export`,
    );
  if (options.lint && failures.length === 0)
    warnOfIdleSettings([...session.built.values()].map(({ output }) => output));
  if (session.tables.size > 0)
    tell(`\nBefore importing by hand, create these Data Tables in n8n:\n${[...session.tables].join('\n')}`);
}

async function draftOf(template: Template, session: Session): Promise<Draft | undefined> {
  const { output } = template;
  const text = await buildTemplate(template, session.load);
  if (text === undefined) return undefined;
  const earlier = session.built.get(output.toLowerCase());
  if (earlier) throw new UserError(`${earlier.path} also builds ${earlier.output}: rename one`);
  session.built.set(output.toLowerCase(), template);
  return { ...template, text, read: readExport(text) };
}

async function finish(
  { path, output, text, read }: Draft,
  exports: LinkedExports,
  session: Session,
): Promise<void> {
  const errors = session.lint ? lintErrors(read, output, exports, session.preset) : [];
  if (errors.length > 0) {
    tell(`error: ${path}: lint rejects its export${session.check ? '' : `, so ${output} was not written`}`);
    if (errors.some(({ rule }) => rule === 'external-action')) tell(adviceToAct(output));
    return exitWith(EXIT.rejected);
  }
  const isUpToDate = isCurrent(output, text);
  if (!isUpToDate) checkReplaceable({ path, output }, read, session.force || session.check);
  if (session.check && !isUpToDate) {
    print(`${printable(`${output} is stale: run \`flowlatch build\` to make it from ${path}`)}\n`);
    return exitWith(EXIT.rejected);
  }
  if (!isUpToDate) await sheltered(() => writeWhole(output, text));
  // Where `push` may not run a template, it goes by the dates.
  else if (!session.check && newerSource({ path, output })) utimesSync(output, new Date(), new Date());
  print(`${printable(isUpToDate ? `${output} is up to date` : `Built ${output} from ${path}`)}\n`);
  if (!session.check) for (const table of tableTexts(read)) session.tables.add(table);
}

/** Prints the findings, and gives the errors among them. */
function lintErrors(read: Export, output: string, exports: LinkedExports, preset?: Preset): Finding[] {
  // The project's code has just run, so its config can do no more harm.
  const settings = readSettings({ trust: true });
  const { findings, error } = lintExport(read, optionsAmong([], preset, settings, exports)(output));
  if (error) throw new UserError(`its export cannot be checked: ${error}`);
  // Notes are left to `lint`: a build is run too often to repeat them.
  for (const finding of findings)
    if (finding.severity !== 'info') print(`${findingText(output, finding, paint)}\n`);
  return findings.filter(isError);
}

function adviceToAct(output: string): string {
  const file = JSON.stringify(pathFrom(dirname(readSettings().configPath ?? CONFIG_FILE), output));
  return `If it is meant to act, put this in ${CONFIG_FILE}:\n  { "overrides": [{ "files": [${file}], "preset": "team" }] }`;
}

function tableTexts(read: Export): string[] {
  const tables = workflowsIn(read).flatMap(tablesOf);
  const mask = tables.length > 0 ? maskFor(read) : String;
  return tables.map(({ name, columns }) => {
    const width = Math.max(...columns.map((column) => column.name.length));
    const lines = columns.map((column) => `    ${column.name.padEnd(width)}  ${column.type}`);
    return mask([`  ${name}`, ...lines].join('\n'));
  });
}
