import { z } from 'zod';
import { compare } from '../../compare/compare.ts';
import { scoreOf } from '../../lint/score.ts';
import { diffText } from '../../report/diff-text.ts';
import { runText } from '../../report/run-text.ts';
import { plain } from '../../report/terminal.ts';
import { run, type RunOptions } from '../../run/index.ts';
import { asExport } from '../draft.ts';
import { findingLine } from '../session.ts';
import { jsonObject, tool, type Tool } from '../tool.ts';

export const CHECK_TOOLS: readonly Tool[] = [
  tool({
    name: 'lint',
    description: 'Every finding in the draft, and a score out of 100. A draft with an error cannot be saved.',
    input: {},
    readOnly: true,
    answer(_, session) {
      const findings = session.findings();
      return [`Score: ${scoreOf(findings)}/100`, ...findings.map(findingLine)].join('\n');
    },
  }),
  tool({
    name: 'run',
    description:
      'Run the draft offline, with scripted model replies and tables in memory. It shows the route, each prompt and reply, and the rows, and performs no action.',
    input: {
      replies: z
        .array(z.union([z.string(), z.strictObject({ status: z.int() })]))
        .optional()
        .describe('One for each model call, the last repeating. { "status": 401 } is a failed call.'),
      input: z.array(jsonObject).optional().describe("Items in place of the workflow's own input."),
      tables: jsonObject
        .optional()
        .describe('By name: { "columns": { "total": "number" }, "rows": [{ "total": 12 }] }.'),
    },
    readOnly: true,
    async answer(options, { work: { draft } }) {
      return runText(await run(asExport(draft).text, options as RunOptions), draft, plain);
    },
  }),
  tool({
    name: 'diff',
    description: "What has changed since the draft was opened or started, in n8n's terms.",
    input: {},
    readOnly: true,
    answer(_, session) {
      const { start, draft } = session.work;
      const { comparison } = compare(asExport(start), asExport(draft), session.lintOptions())[0]!;
      return diffText('Since the start', [comparison]);
    },
  }),
];
