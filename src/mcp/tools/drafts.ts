import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../common/user-error.ts';
import { readExport, workflowsIn } from '../../export/read.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { readText, readWorkflow, writeWhole } from '../../project/files.ts';
import { checkEncoding } from '../../project/encoding.ts';
import { asExport, emptyDraft, exitLabel, nodeNamed } from '../draft.ts';
import { findingLines, verdictOf } from '../findings.ts';
import { exportPath } from '../folder.ts';
import { outputFieldsOf } from '../output-fields.ts';
import type { Session } from '../session.ts';
import { tool, type Tool } from '../tool.ts';

export const futurePath = z
  .string()
  .optional()
  .describe("Where it will be saved. The project's config can choose a preset by path.");

/** The verdict, the draft's nodes with where each leads, and its findings. */
export function overview(session: Session): string {
  const { name, nodes } = session.work.draft;
  const checked = session.check();
  return [
    ...verdictOf(checked),
    `Draft "${name ?? ''}", ${nodes.length} nodes.`,
    ...nodes.map(nodeLine),
    ...findingLines(checked.findings, checked.read),
    ...(session.lastSetAside
      ? [
          `An unsaved draft is set aside: open_workflow without a path goes back to "${session.lastSetAside.name ?? ''}".`,
        ]
      : []),
  ].join('\n');
}

function nodeLine(node: WorkflowNode): string {
  const targets = node.outgoing.map(({ kind, output, to }) => {
    const label = exitLabel(node, { kind, output });
    return `${label ? `${label}: ` : ''}"${to.name}"`;
  });
  return `"${node.name}" (${node.type} ${node.version})${targets.length > 0 ? ` -> ${targets.join(', ')}` : ''}`;
}

function nodeText(node: WorkflowNode): string {
  const fields = outputFieldsOf(node);
  return `${JSON.stringify(node.json)}${fields ? `\nOutput fields: ${fields}` : ''}`;
}

export const DRAFT_TOOLS: readonly Tool[] = [
  tool({
    name: 'new_workflow',
    description: 'Start an empty draft, in place of the current one.',
    input: { name: z.string().min(1), path: futurePath },
    answer({ name, path }, session) {
      session.begin(emptyDraft(name), path);
      return overview(session);
    },
  }),
  tool({
    name: 'open_workflow',
    description:
      'Open an export as the draft, in place of the current one. The file does not change until save.',
    input: { path: z.string().optional().describe('Without it, the unsaved draft that was last set aside.') },
    async answer({ path }, session) {
      if (path === undefined) {
        session.resume();
        return overview(session);
      }
      const { bytes, read, workflow } = await readWorkflow(exportPath(path));
      checkEncoding(path, bytes);
      // Saving over a template or an execution would lose what is around its workflow.
      const isPlain = read.documents.length === 1 && read.documents[0]!.json === workflow.json;
      session.begin(workflow, path, isPlain ? read.text : undefined);
      return overview(session);
    },
  }),
  tool({
    name: 'get_workflow',
    description:
      "The draft's nodes, connections and findings, or one node in full, with the fields that it gives. Secrets are masked.",
    input: { node: z.string().optional() },
    readOnly: true,
    answer: ({ node }, session) =>
      node === undefined ? overview(session) : nodeText(nodeNamed(session.work.draft, node)),
  }),
  tool({
    name: 'save',
    description:
      'Write the draft as an export, inside the working folder. It is refused while lint finds an error.',
    input: {
      path: z.string().optional().describe('By default, the file that the draft came from.'),
      overwrite: z
        .boolean()
        .default(false)
        .describe('Replace another workflow, or one that changed since it was opened.'),
    },
    writesFile: true,
    answer({ path: given, overwrite }, session) {
      const written = given ?? session.home?.path;
      if (written === undefined) throw new UserError('the draft has no file yet: give a path');
      const path = exportPath(written);
      const checked = session.check(path);
      const refusing = checked.verdict.answer === 'do-not-import';
      const grave = checked.findings.filter(({ severity }) => severity === (refusing ? 'error' : 'warning'));
      const reply = (done: string): string =>
        [...verdictOf(checked), done, ...findingLines(grave, checked.read)].join('\n');
      if (refusing) throw new UserError(reply('Not saved, because lint rejects the draft.'));
      if (existsSync(path)) checkReplaceable(path, session, overwrite);
      const { text } = asExport(session.work.draft);
      writeWhole(path, text);
      session.noteSaved({ path, text });
      return reply(`Saved ${relative('.', path)}.`);
    },
  }),
];

function checkReplaceable(path: string, { home }: Session, overwrite: boolean): void {
  const text = readText(path);
  if (home?.path === path && home.text === text) return;
  const name = relative('.', path);
  if (workflowsIn(readExport(text)).length !== 1)
    throw new UserError(`${name} exists, and is not one workflow: give another path`);
  if (!overwrite)
    throw new UserError(
      `${name} holds something that this draft did not come from: give another path, or set overwrite`,
    );
}
