import type { Preset } from '../lint/rule.ts';
import '../report/html/controls.ts';
import { brand, htmlDocument } from '../report/html/document.ts';
import { element, onSources, type Source } from './input.ts';
import { resultsOf, type Results } from './review.ts';

let shown: { readonly sources: readonly Source[]; readonly results: Results } | undefined;

function check(sources: readonly Source[]): Results {
  return resultsOf(sources, element<HTMLInputElement>('[name=preset]:checked').value as Preset);
}

function render(sources: readonly Source[], results: Results): void {
  shown = { sources, results };
  element('#results').innerHTML = results.content.markup;
  tell(results.status, false);
}

/** The results say all that the status does, so it is only for screen readers, unless it is a refusal. */
function tell(status: string, isRefusal: boolean): void {
  element('#status').textContent = status;
  element('#status').className = isRefusal ? 'card' : 'unseen';
}

/** Focus goes to the result, so that a keyboard or a screen reader carries on from there. */
function show(sources: readonly Source[]): void {
  if (sources.length === 0) return;
  const results = check(sources);
  if (results.fault && shown && !shown.results.fault)
    return tell(`The results below are kept. ${sources[0]!.name} is no workflow: ${results.fault}.`, true);
  render(sources, results);
  element('#results h2').focus();
  scrollTo(0, 0);
}

/** The workflow that was open stays open. */
function changePreset({ target }: Event): void {
  if (!shown) return;
  const open = document.querySelector(':target')?.closest('.listed');
  render(shown.sources, check(shown.sources));
  if (open) location.replace(`#${open.id}`);
  (target as HTMLElement).focus();
}

function save(): void {
  const report = htmlDocument({ title: 'Findings', body: [brand('report'), shown!.results.content] });
  const href = URL.createObjectURL(new Blob([report], { type: 'text/html' }));
  Object.assign(document.createElement('a'), { href, download: 'flowlatch-report.html' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

onSources(show);
element('#save').addEventListener('click', save);
element('.presets').addEventListener('change', changePreset);
