import { PRESETS, type Preset } from '../lint/rule.ts';
import { htmlDocument, masthead, type HtmlDocument } from '../report/html/document.ts';
import { html, type Html } from '../report/markup/html.ts';

const PRESET_WORDS: Record<Preset, { label: string; means: string }> = {
  strict: { label: 'Strict', means: 'Nothing may leave n8n.' },
  team: { label: 'Team', means: 'It may act outside n8n, with checks and approval.' },
};

const STYLES = /* CSS */ `
.controls { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 380px); gap: 12px; }
.drop { display: grid; gap: 10px; place-content: center; place-items: center; min-height: 260px; border: 2px dashed var(--line); text-align: center; }
.drop .row { justify-content: center; }
.drop strong { font-size: 18px; }
.dragging .drop { border-color: var(--blue); background: color-mix(in srgb, var(--blue) 8%, var(--card)); }
textarea { width: 270px; max-width: 100%; padding: 6px 14px; border: 1px solid var(--muted); border-radius: 8px; background: var(--card); color: inherit; font: inherit; resize: none; }
textarea::placeholder { color: var(--muted); }
.presets { display: grid; gap: 8px; align-content: center; }
.presets label { display: grid; grid-template-columns: auto 1fr; column-gap: 10px; align-items: center; cursor: pointer; }
.presets input { margin: 0; accent-color: var(--blue); }
.presets label .muted { grid-column: 2; font-size: 13px; }
#results { margin-top: 16px; }
#status.card { margin-top: 10px; border-left: 5px solid var(--amber); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
main:not(:has(#results > *)) #save { display: none; }

/* Once there is a result, the controls make way for it. */
main:has(#results > *) {
  .masthead { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 14px; margin-bottom: 8px; }
  .brand { margin: 0; }
  h1 { font-size: 15px; font-weight: 400; }
  .masthead .lead, .drop > :is(strong, p), .presets > p { display: none; }
  .controls { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 8px 20px; padding-bottom: 12px; border-bottom: 1px solid var(--line); }
  .controls > .card { display: flex; flex-wrap: wrap; gap: 4px 18px; min-height: 0; padding: 0; border: 0; background: none; }
  .drop .row { justify-content: start; }
  .presets label { line-height: 1.25; }
}
.dragging { outline: 3px dashed var(--blue); outline-offset: -6px; }
footer { margin-top: 40px; font-size: 13px; color: var(--muted); }
footer pre { margin-top: 8px; white-space: pre-wrap; }
@media (max-width: 760px) { .controls { grid-template-columns: minmax(0, 1fr); } }
@media print { .controls, #status, footer { display: none !important; } }
`;

/** The offline page, around its bundled script. `main.ts` finds these elements by their ids. */
export function pageHtml(script: HtmlDocument['script'], version: string, licences: string): string {
  const lead =
    'See what it does and whether it is safe to import. This page works offline, and nothing leaves your browser.';
  const presets = html`<div class="card presets" role="radiogroup" aria-labelledby="presets">
    <p id="presets" class="muted">Rules to check it by</p>
    ${PRESETS.map(presetChoice)}
  </div>`;
  return shellHtml({ title: 'Check an n8n workflow', lead, version, licences, script, beside: presets });
}

/** The page on which students check their work against one rubric. */
export function exercisePageHtml(
  title: string,
  script: HtmlDocument['script'],
  version: string,
  licences: string,
): string {
  const lead =
    'Get the verdict and the feedback that your instructor would get. This page works offline, and nothing leaves your browser.';
  const beside = html`<div class="card presets">
    <p class="muted">Drop all the files that you will hand in together, unzipped.</p>
  </div>`;
  return shellHtml({ title, lead, version, licences, script, beside, styles: EXERCISE_STYLES });
}

const EXERCISE_STYLES = /* CSS */ `
.point p { margin: 4px 0; overflow-wrap: anywhere; }
.point .badge { white-space: normal; }
`;

interface Shell extends Pick<HtmlDocument, 'title' | 'script' | 'styles'> {
  readonly lead: string;
  readonly version: string;
  readonly licences: string;
  /** What stands beside the place to drop files. */
  readonly beside: Html;
}

function shellHtml({ title, lead, version, licences, script, beside, styles = '' }: Shell): string {
  const body = html`${masthead(version, title, lead)}
    <div class="controls">
      <div class="card drop">
        <strong>Drop an export anywhere on this page</strong>
        <div class="row">
          <button id="choose" type="button">Choose files</button>
          <span class="muted">or</span>
          <textarea
            id="paste"
            rows="1"
            spellcheck="false"
            aria-label="Paste nodes or an export"
            placeholder="Paste nodes from the canvas here"
          ></textarea>
          <button id="save" class="quiet" type="button">Save the report</button>
        </div>
        <p class="muted">In n8n, choose Download in the workflow's ⋯ menu, or select nodes and copy them.</p>
        <input id="files" type="file" multiple hidden />
      </div>
      ${beside}
    </div>
    <noscript
      ><p class="card">
        This page needs JavaScript. Save it, and open the saved file in a browser.
      </p></noscript
    >
    <p id="status" role="status"></p>
    <div id="results"></div>
    <footer>
      <details>
        <summary>Licences</summary>
        <pre>${licences}</pre>
      </details>
    </footer>`;
  return htmlDocument({ title, body, styles: STYLES + styles, script });
}

function presetChoice(preset: Preset, index: number): Html {
  const { label, means } = PRESET_WORDS[preset];
  return html`<label>
    <input type="radio" name="preset" value="${preset}" ${index === 0 && 'checked'} />
    <strong>${label}</strong> <span class="muted">${means}</span>
  </label>`;
}
