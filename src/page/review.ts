import type { FileResult } from '../lint/finding.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { tally } from '../report/html/findings.ts';
import { html, type Html } from '../report/html/html.ts';
import { fileSection } from '../report/lint-html.ts';
import { readExport } from '../workflow/export/read.ts';

/** Something that the user dropped, chose or pasted. It has no content if the browser could not read it. */
export interface Source {
  readonly name: string;
  readonly content: Uint8Array | string | undefined;
}

export function reviewOf(sources: readonly Source[], preset: Preset): { content: Html; status: string } {
  const sections = sources.map(({ name, content }, index) => {
    const read = readExport(content ?? '');
    const file: FileResult = { path: name, ...lintExport(read, { preset }) };
    return html`<section>
      <header class="row">
        <h2 tabindex="-1">${name}</h2>
        ${tally(file.findings)}
      </header>
      <div class="stack">${fileSection(file, read, index).content}</div>
    </section>`;
  });
  return { content: html`${sections}`, status: '' };
}
