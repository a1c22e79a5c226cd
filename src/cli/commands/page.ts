import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { writeWhole } from '../../project/files.ts';
import { sheltered } from '../interrupts.ts';
import { tell } from '../output.ts';

export default new Command('page')
  .description('save the offline page, which checks an export in a browser with nothing installed')
  .option('--out <file>', 'where to save it', 'flowlatch.html')
  .addHelpText('after', '\nExample:\n  flowlatch page --out shared/flowlatch.html')
  .action(async ({ out }: { out: string }) => {
    // The build puts the page beside the bundle that this code is in.
    const page = readFileSync(new URL('flowlatch.html', import.meta.url));
    await sheltered(() => writeWhole(out, page));
    tell(`Wrote ${out}. Send it to anyone: it opens from disk, and needs no network.`);
  });
