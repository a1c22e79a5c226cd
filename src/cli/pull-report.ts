import { maskOfSecretsIn } from '../analysis/secrets/mask.ts';
import { editsBetween } from '../compare/edits.ts';
import { SECRET_PLACEHOLDER } from '../export/placeholders.ts';
import { readExport } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Pulled } from '../instance/pull/pull.ts';
import type { LintOptions } from '../lint/lint.ts';
import { printable } from '../report/terminal.ts';
import { EXIT, exitWith, paint, print, tell } from './output.ts';

/** Tells what a pull does, as it goes. */
export class PullReport {
  readonly #isDry: boolean;
  readonly #lintOptionsFor: (path: string) => LintOptions;
  readonly #counts = { new: 0, changed: 0, unchanged: 0 };
  #hasLeft = false;

  constructor(isDry: boolean, lintOptionsFor: (path: string) => LintOptions) {
    this.#lintOptionsFor = lintOptionsFor;
    this.#isDry = isDry;
  }

  async pulled(path: string, stored: Workflow, pulled: Pulled, isNew: boolean): Promise<void> {
    const { writes, versions, applied, left, hasSecrets } = pulled;
    const state = (isNew && 'new') || (writes.size > 0 ? 'changed' : 'unchanged');
    this.#counts[state]++;
    if (state === 'unchanged' && left.length === 0) return;
    if (versions) await showChanges(`${path}, edited in n8n`, versions, this.#lintOptionsFor(path));
    else print(`${printable(path)}${state === 'unchanged' ? '' : `: ${state}`}\n`);
    if (hasSecrets) say(paint('yellow', 'secret'), `left in n8n. The file has ${SECRET_PLACEHOLDER}`);
    if (applied.length + left.length === 0) return;
    const mask = maskOfSecretsIn(stored.json);
    for (const line of applied) say(paint('green', this.#isDry ? 'would apply' : 'applied'), mask(line));
    for (const line of left) say(paint('red', 'not pulled'), mask(line));
    this.#hasLeft ||= left.length > 0;
  }

  async adopted(path: string, stored: Workflow, { writes, versions, hasSecrets }: Pulled): Promise<void> {
    const name = maskOfSecretsIn(stored.json)(stored.name ?? '');
    print(
      `${printable(`${this.#isDry ? 'Would adopt' : 'Adopted'} "${name}" as ${path}${writes.size > 0 ? ', a new file' : ''}`)}\n`,
    );
    if (hasSecrets) say(paint('yellow', 'secret'), `left in n8n. The file has ${SECRET_PLACEHOLDER}`);
    if (writes.size > 0 && !/\.json$/i.test(path)) say(paint('yellow', 'to do'), 'run `flowlatch build`');
    if (versions && editsBetween(...versions).length > 0)
      await showChanges('What the next push changes in n8n', versions, this.#lintOptionsFor(path));
  }

  namesake(path: string, id: string): void {
    tell(
      `warning: ${path} has the name of a workflow in n8n, which was not pulled. If they are one, run this again with --adopt ${id} ${path}`,
    );
  }

  gone(path: string): void {
    tell(
      `warning: the workflow of ${path} is deleted or archived in n8n, or the key cannot open it. The file stays`,
    );
  }

  progress(): void {
    tell(`${this.#total} read`);
  }

  summary(): void {
    const counts = Object.entries(this.#counts).map(([state, count]) => `${count} ${state}`);
    print(
      `${this.#total} workflow${this.#total === 1 ? '' : 's'}: ${counts.join(', ')}${this.#isDry ? '. Nothing was written' : ''}\n`,
    );
    if (!this.#hasLeft) return;
    tell(
      'What was not pulled is still in n8n, and push will not overwrite it. Make the same change here and pull again, or discard it with `push --overwrite-edits`.',
    );
    exitWith(EXIT.rejected);
  }

  get #total(): number {
    return this.#counts.new + this.#counts.changed + this.#counts.unchanged;
  }
}

function say(label: string, text: string): void {
  print(`  ${label}: ${printable(text)}\n`);
}

/** Moves alone are no change to `diff`. */
async function showChanges(
  title: string,
  versions: readonly [Workflow, Workflow],
  options: LintOptions,
): Promise<void> {
  const [{ compare }, { diffText }] = await Promise.all([
    import('../compare/compare.ts'),
    import('../report/diff-text.ts'),
  ]);
  const [before, after] = versions.map(({ json }) => readExport(JSON.stringify(json, null, 2)));
  const comparisons = compare(before!, after!, options).map(({ comparison }) => comparison);
  const hasChanges = comparisons.some(({ changes }) => changes.length > 0);
  print(hasChanges ? diffText(title, comparisons, paint) : `${printable(title)}: only the canvas\n`);
}
