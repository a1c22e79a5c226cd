import { z } from 'zod';
import { UserError } from '../../common/user-error.ts';
import { compare } from '../../compare/compare.ts';
import { RULES } from '../../lint/rules/index.generated.ts';
import { scoreOf } from '../../lint/score.ts';
import { diffText } from '../../report/diff-text.ts';
import { findingLines, reread, verdictOf } from '../findings.ts';
import { tool, type Tool } from '../tool.ts';

export const CHECK_TOOLS: readonly Tool[] = [
  tool({
    name: 'lint',
    description:
      'The verdict on the draft, and every finding. A draft with an error cannot be saved. Only run shows whether it does its job.',
    input: {},
    readOnly: true,
    answer(_, session) {
      const checked = session.check();
      const score = `Score: ${scoreOf(checked.verdict)}/100`;
      return [...verdictOf(checked), score, ...findingLines(checked.findings, checked.read)].join('\n');
    },
  }),
  tool({
    name: 'explain_rule',
    description:
      "Why a finding's rule matters, with the JSON of a small workflow that breaks it and of one that keeps it.",
    input: { rule: z.string() },
    readOnly: true,
    answer({ rule: id }) {
      const rule = RULES.find((one) => one.id === id);
      if (!rule)
        throw new UserError(`there is no rule "${id}": there are ${RULES.map((one) => one.id).join(', ')}`);
      const { bad, good } = rule.examples;
      return [rule.summary, rule.reason, `Bad: ${JSON.stringify(bad)}`, `Good: ${JSON.stringify(good)}`].join(
        '\n',
      );
    },
  }),
  tool({
    name: 'diff',
    description: "What has changed since the draft was opened or started, in n8n's terms.",
    input: {},
    readOnly: true,
    answer(_, session) {
      const { start, draft } = session.work;
      const { comparison } = compare(reread(start), reread(draft), session.lintOptions())[0]!;
      return diffText('Since the start', [comparison]);
    },
  }),
];
