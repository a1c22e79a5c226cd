// What each command prints and writes, in every format, without a process for each case.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { maskFor } from '../../../src/analysis/secrets/mask.ts';
import { summarize } from '../../../src/analysis/summary.ts';
import { toTemplate } from '../../../src/builder/import/import.ts';
import { runFile } from '../../../src/cli/run-file.ts';
import { UserError } from '../../../src/common/user-error.ts';
import { compare } from '../../../src/compare/compare.ts';
import { readExport, workflowsIn } from '../../../src/export/read.ts';
import { shippedRubric } from '../../../src/grade/rubric/shipped.ts';
import { grade } from '../../../src/grade/submission.ts';
import { uploadsIn } from '../../../src/grade/uploads/files.ts';
import { fix } from '../../../src/lint/fix.ts';
import { lintExport } from '../../../src/lint/lint.ts';
import { PRESETS } from '../../../src/lint/rule.ts';
import { resultsOf } from '../../../src/page/review.ts';
import { feedbackText, gradescopeResults } from '../../../src/report/class/feedback.ts';
import { gradebookLine } from '../../../src/report/class/gradebook.ts';
import { studentHtml } from '../../../src/report/class/student.ts';
import { rowText } from '../../../src/report/class/text.ts';
import { diffHtml } from '../../../src/report/diff-html.ts';
import { diffJson } from '../../../src/report/diff-json.ts';
import { diffMarkdown } from '../../../src/report/diff-markdown.ts';
import { diffText } from '../../../src/report/diff-text.ts';
import { FORMATS } from '../../../src/report/findings-formats.ts';
import { emptyTotals } from '../../../src/report/findings-reporter.ts';
import { mermaid } from '../../../src/report/mermaid.ts';
import { diagramOf } from '../../../src/report/picture/diagram.ts';
import { runText } from '../../../src/report/run-text.ts';
import { showHtml } from '../../../src/report/summary-html.ts';
import { summaryText } from '../../../src/report/summary-text.ts';
import { plain, printable, printableJson } from '../../../src/report/terminal.ts';

/** The text of each format. */
export type Outputs = Record<string, string>;

interface Input {
  readonly text: string;
  /** What `diff` compares it with. */
  readonly other: string;
  readonly path?: string;
}

function onlyWorkflow(text: string) {
  const read = readExport(text);
  if (read.fault) throw new UserError(read.fault.cause);
  return { read, workflow: workflowsIn(read)[0]!, mask: maskFor(read) };
}

export function gradeText(text: string, name = 'export.json') {
  const bytes = Buffer.from(text);
  const entries = [{ name, path: name, size: bytes.length, read: async () => bytes }];
  return grade({ label: name }, uploadsIn(entries), { rubric: shippedRubric() });
}

const COMMANDS = {
  async lint({ text, path = 'export.json' }) {
    const read = readExport(text);
    const files = PRESETS.map((preset) => ({ path, ...lintExport(read, { preset }) }));
    const outputs: Outputs = {};
    for (const [format, load] of Object.entries(FORMATS)) {
      const reporter = (await load())({ paint: plain, version: '1', inRepository: String });
      const body = files.map((file) => reporter.file(file, read)).join('');
      outputs[format] = reporter.start + body + reporter.end({ totals: emptyTotals(), notices: [] });
    }
    return outputs;
  },
  fix: ({ text }) => ({ text: JSON.stringify(fix(Buffer.from(text)).repaired) }),
  show({ text }) {
    const { read, workflow, mask } = onlyWorkflow(text);
    const file = { path: 'export.json', ...lintExport(read) };
    if (!file.verdicts) throw new UserError(file.error!);
    const [verdict] = file.verdicts;
    const summary = summarize(workflow, mask);
    const diagram = diagramOf(workflow, mask);
    return {
      text: summaryText(verdict, summary),
      json: printableJson({ verdict, ...summary }),
      html: showHtml(file, read),
      mermaid: mermaid(diagram, verdict),
    };
  },
  diff({ text, other, path = 'export.json' }) {
    const [one, two] = [readExport(text), readExport(other)];
    const all = [...compare(two, one), ...compare(one, two)];
    const comparisons = all.map(({ comparison }) => comparison);
    return {
      text: diffText(path, comparisons),
      json: printableJson(diffJson(comparisons)),
      markdown: diffMarkdown(path, comparisons),
      html: diffHtml(path, all),
    };
  },
  async grade({ text, path }) {
    const graded = await gradeText(text, path);
    const { submission } = graded;
    // `grade` turns a crash into a remark, so that the rest of the class is still graded.
    const crash = submission.reasons.find(({ message }) =>
      /flowlatch failed|was not read: (?!it |its |entry |text |a workflow |the upload )/.test(message),
    );
    if (crash) throw new Error(crash.message);
    return {
      text: rowText(graded, 20, plain) + feedbackText(graded),
      json: printableJson([submission, gradescopeResults(graded)]),
      html: studentHtml(graded, 0, 1, 'a.txt').markup,
      csv: gradebookLine(submission, 'feedback.txt'),
    };
  },
  async run({ text }) {
    const folder = mkdtempSync(join(tmpdir(), 'flowlatch-'));
    const [path, replies] = [join(folder, 'export.json'), join(folder, 'replies.json')];
    try {
      writeFileSync(path, text);
      writeFileSync(replies, '["Looks relevant."]');
      const { workflow, result } = await runFile(path, { replies });
      return { text: runText(result, workflow, plain), json: printableJson(result) };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
  page: ({ text, path = 'export.json' }) => ({
    html: resultsOf([{ name: path, content: text }], 'strict').content.markup,
  }),
  import: async ({ text }) => ({ source: await toTemplate(onlyWorkflow(text).workflow, 'export') }),
} satisfies Record<string, (input: Input) => Outputs | Promise<Outputs>>;

/** A refusal that names its cause is an output like any other. Anything else that is thrown is a crash. */
export async function outputsOf(command: keyof typeof COMMANDS, input: Input): Promise<Outputs> {
  try {
    return await COMMANDS[command](input);
  } catch (error) {
    if (error instanceof UserError) return { refusal: printable(error.message) };
    throw error;
  }
}

export const COMMAND_NAMES = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];
