import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { writeWhole } from '../../project/files.ts';
import { sheltered } from '../interrupts.ts';
import { tell } from '../output.ts';

export default new Command('page')
  .description('save the offline page, which checks an export in a browser with nothing installed')
  .option('--out <file>', 'where to save it', 'flowlatch.html')
  .option(
    '--rubric [file]',
    "make the page on which students check their work, by this rubric or the lesson's",
  )
  .addHelpText(
    'after',
    '\nExamples:\n  flowlatch page --out shared/flowlatch.html\n  flowlatch page --rubric --out exit-check.html',
  )
  .action(async ({ out, rubric }: { out: string; rubric?: string | true }) => {
    // The build puts the page beside the bundle that this code is in.
    const page =
      rubric === undefined
        ? readFileSync(new URL('flowlatch.html', import.meta.url))
        : await (await import('../exercise-page.ts')).exercisePage(rubric);
    await sheltered(() => writeWhole(out, page));
    tell(`Wrote ${out}. Send it to anyone: it opens from disk, and needs no network.`);
  });
