import { Command, InvalidArgumentError, Option } from 'commander';
import type { Mask } from '../../analysis/secrets/mask.ts';
import type { Ceiling, Summary } from '../../analysis/summary.ts';
import { UserError } from '../../common/user-error.ts';
import type { Workflow } from '../../export/workflow.ts';
import { readWorkflow } from '../../project/files.ts';
import type { Diagram } from '../../report/picture/diagram.ts';
import { paint, print, printJson } from '../output.ts';

/** What a format has to work with. Only `summary` and `ceiling` are already masked. */
interface Shown {
  readonly mask: Mask;
  readonly workflow: Workflow;
  readonly summary: Summary;
  readonly ceiling?: Ceiling;
}

async function diagram({ workflow, mask }: Shown): Promise<Diagram> {
  return (await import('../../report/picture/diagram.ts')).diagramOf(workflow, mask);
}

const FORMATS = {
  async text({ summary, ceiling }) {
    const { summaryText } = await import('../../report/summary-text.ts');
    print(summaryText(summary, ceiling, paint));
  },
  json: ({ summary, ceiling }) => printJson({ ...summary, ceiling }),
  async html(shown) {
    const { showHtml } = await import('../../report/summary-html.ts');
    print(showHtml(await diagram(shown), shown.summary, shown.ceiling));
  },
  async mermaid(shown) {
    const { mermaid } = await import('../../report/mermaid.ts');
    print(mermaid(await diagram(shown)));
  },
} satisfies Record<string, (shown: Shown) => Promise<void> | void>;

interface Options {
  readonly format: keyof typeof FORMATS;
  readonly itemsPerDay?: number;
  readonly tokensPerCall?: number;
}

export default new Command('show')
  .description('say what a workflow does, touches and can cost')
  .argument('<file>', 'an export, or - for stdin')
  .addOption(new Option('--format <name>', 'how to print it').choices(Object.keys(FORMATS)).default('text'))
  .option('--items-per-day <number>', 'the most items a day, for a usage ceiling', toAmount)
  .option('--tokens-per-call <number>', 'the most tokens of one call, input and output together', toAmount)
  .addHelpText('after', '\nExample:\n  flowlatch show triage.json --items-per-day 200 --tokens-per-call 1500')
  .action(async (path: string, { format, itemsPerDay, tokensPerCall }: Options) => {
    if (tokensPerCall && !itemsPerDay) throw new UserError('--tokens-per-call needs --items-per-day as well');
    const { maskFor } = await import('../../analysis/secrets/mask.ts');
    const { summarize, usageCeiling } = await import('../../analysis/summary.ts');

    const { read, workflow } = await readWorkflow(path);
    const mask = maskFor(read);
    const summary = summarize(workflow, mask);
    const ceiling = itemsPerDay ? usageCeiling(summary, itemsPerDay, tokensPerCall) : undefined;
    await FORMATS[format]({ mask, workflow, summary, ceiling });
  });

function toAmount(text: string): number {
  if (/^[1-9]\d{0,11}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above zero, in digits only.');
}
