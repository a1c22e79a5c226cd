import { basename } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Mask } from '../../analysis/secrets/mask.ts';
import type { Ceiling, Summary } from '../../analysis/summary.ts';
import { UserError } from '../../common/user-error.ts';
import type { Export } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import type { FileResult } from '../../lint/finding.ts';
import type { Preset } from '../../lint/rule.ts';
import type { Verdict } from '../../lint/verdict.ts';
import { readWorkflow } from '../../project/files.ts';
import type { SettingsChoice } from '../../project/settings.ts';
import { paint, print, printJson } from '../output.ts';
import { presetOption } from '../preset-option.ts';
import { withSettingsOptions } from '../settings-options.ts';

/** What a format has to work with. `read` and `workflow` are not masked. */
interface Shown {
  readonly file: FileResult;
  readonly read: Export;
  readonly mask: Mask;
  readonly workflow: Workflow;
  readonly verdict: Verdict;
  readonly summary: Summary;
  readonly ceiling?: Ceiling;
}

const FORMATS = {
  async text({ verdict, summary, ceiling }) {
    const { summaryText } = await import('../../report/summary-text.ts');
    print(summaryText(verdict, summary, ceiling, paint));
  },
  json: ({ verdict, summary, ceiling }) => printJson({ verdict, ...summary, ceiling }),
  async html({ file, read, ceiling }) {
    const { showHtml } = await import('../../report/summary-html.ts');
    print(showHtml(file, read, ceiling));
  },
  async mermaid({ workflow, mask, verdict }) {
    const { diagramOf } = await import('../../report/picture/diagram.ts');
    const { mermaid } = await import('../../report/mermaid.ts');
    print(mermaid(diagramOf(workflow, mask), verdict));
  },
} satisfies Record<string, (shown: Shown) => Promise<void> | void>;

interface Options extends SettingsChoice {
  readonly preset?: Preset;
  readonly format: keyof typeof FORMATS;
  readonly itemsPerDay?: number;
  readonly tokensPerCall?: number;
}

export default withSettingsOptions(new Command('show'))
  .description('say what a workflow does, touches and can cost')
  .argument('<file>', 'an export, or - for stdin')
  .argument('[others...]', 'files or folders with the workflows that it calls')
  .addOption(presetOption('the rules that give the verdict'))
  .addOption(new Option('--format <name>', 'how to print it').choices(Object.keys(FORMATS)).default('text'))
  .option('--items-per-day <number>', 'the most items a day, for a usage ceiling', toAmount)
  .option('--tokens-per-call <number>', 'the most tokens of one call, input and output together', toAmount)
  .addHelpText('after', '\nExample:\n  flowlatch show triage.json --items-per-day 200 --tokens-per-call 1500')
  .action(async (path: string, others: string[], options: Options) => {
    const { format, preset, itemsPerDay, tokensPerCall } = options;
    if (tokensPerCall && !itemsPerDay) throw new UserError('--tokens-per-call needs --items-per-day as well');
    const { summarize, usageCeiling } = await import('../../analysis/summary.ts');
    const { lintExport, maskWithCalled } = await import('../../lint/lint.ts');
    const { optionsWith } = await import('../lint/others.ts');

    const { read, workflow } = await readWorkflow(path);
    const file = { path: basename(path), ...lintExport(read, optionsWith(others, preset, options)(path)) };
    const verdict = file.verdicts?.[0];
    if (!verdict) throw new UserError(`cannot read ${path}: ${file.error}`);
    const mask = maskWithCalled(read);
    const summary = summarize(workflow, mask);
    const ceiling = itemsPerDay ? usageCeiling(summary, itemsPerDay, tokensPerCall) : undefined;
    await FORMATS[format]({ file, read, mask, workflow, verdict, summary, ceiling });
  });

function toAmount(text: string): number {
  if (/^[1-9]\d{0,11}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above zero, in digits only.');
}
