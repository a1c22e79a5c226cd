import { html, Html, tight, type Content } from '../markup/html.ts';
import { PICTURE_STYLES } from '../picture/styles.ts';
import { CONTROLS } from './controls.generated.ts';
import { STYLES } from './styles.ts';

/** Nothing is loaded or sent. Inline styles are harmless here, since no style may fetch anything either. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export interface HtmlDocument {
  readonly title: string;
  readonly body: Content;
  /** Our own CSS, beyond what all pages share. */
  readonly styles?: string;
  /** The one script that may run, with its SHA-256 in base 64. A report has the shared controls. */
  readonly script?: { readonly code: string; readonly hash: string; readonly hasWasm?: boolean };
}

/** A whole HTML file that stands alone. */
export function htmlDocument({ body, ...rest }: HtmlDocument): string {
  const { start, end } = documentAround(rest);
  return start + html`${body}`.markup + end;
}

/** What goes before and after a body that is written piece by piece. */
export function documentAround({ title, styles = '', script = CONTROLS }: Omit<HtmlDocument, 'body'>): {
  start: string;
  end: string;
} {
  const policy = `${POLICY}; script-src 'sha256-${script.hash}'${script.hasWasm ? " 'wasm-unsafe-eval'" : ''}`;
  const start = tight`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${new Html(policy)}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · flowlatch</title>
      <style>${new Html(STYLES + PICTURE_STYLES + styles)}</style>
    </head>
    <body>
    <main>`;
  return {
    start: start.markup,
    end: `</main><script>${script.code}</script></body></html>\n`,
  };
}

export function brand(command: string): Html {
  return html`<p class="brand">flowlatch <span>${command}</span></p>`;
}

/** The top of a report: the command that made it, its subject, and a line about that. */
export function masthead(command: string, title: string, lead?: Content): Html {
  return html`<header class="masthead">
    ${brand(command)}
    <h1>${title}</h1>
    ${lead && html`<p class="lead">${lead}</p>`}
  </header>`;
}
