import type { Preset } from '../lint/rule.ts';
import '../report/html/controls.ts';
import { brand, htmlDocument } from '../report/html/document.ts';
import { resultsOf, type Results, type Source } from './review.ts';

const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;
const chooser = element<HTMLInputElement>('#files');
const pasteBox = element<HTMLTextAreaElement>('#paste');
const PASTED = 'Pasted text';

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

async function open(files: FileList): Promise<void> {
  const read = async (file: File): Promise<Source> => ({
    name: file.name,
    content: await file.arrayBuffer().then(
      (buffer) => new Uint8Array(buffer),
      () => undefined,
    ),
  });
  show(await Promise.all([...files].map(read)));
}

/** A drop and a paste can each bring files or text. */
function receive(event: Event, data: DataTransfer | null): void {
  event.preventDefault();
  const text = data?.getData('text/plain');
  if (data?.files.length) void open(data.files);
  else if (text) show([{ name: PASTED, content: text }]);
}

element('#choose').addEventListener('click', () => chooser.click());
element('#save').addEventListener('click', save);
element('.presets').addEventListener('change', changePreset);
document.addEventListener('paste', (event) => receive(event, event.clipboardData));

chooser.addEventListener('change', () => {
  void open(chooser.files!);
  // Otherwise the same file, mended and chosen again, would be no change.
  chooser.value = '';
});

// A phone's keyboard inserts what was copied without a paste event.
pasteBox.addEventListener('input', () => {
  if (!/[}\]]\s*$/.test(pasteBox.value.slice(-100))) return;
  show([{ name: PASTED, content: pasteBox.value }]);
  pasteBox.value = '';
});

// A link or some text of the page itself is easily dragged by accident.
document.addEventListener('dragstart', (event) => event.preventDefault());
document.addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
document.addEventListener('dragleave', () => document.body.classList.remove('dragging'));
document.addEventListener('drop', (event) => {
  document.body.classList.remove('dragging');
  receive(event, event.dataTransfer);
});
