import type { Preset } from '../lint/rule.ts';
import { reviewOf, type Source } from './review.ts';

const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;
const chooser = element<HTMLInputElement>('#files');
const pasteBox = element<HTMLTextAreaElement>('#paste');
const PASTED = 'Pasted text';

let sources: readonly Source[] = [];

function render(): void {
  if (sources.length === 0) return;
  const preset = element<HTMLInputElement>('[name=preset]:checked').value as Preset;
  const { content, status } = reviewOf(sources, preset);
  element('#results').innerHTML = content.markup;
  element('#status').textContent = status;
}

/** Focus goes to the result, so that a keyboard or a screen reader carries on from there. */
function show(given: readonly Source[]): void {
  if (given.length === 0) return;
  sources = given;
  render();
  element('#results h2').focus();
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
element('.presets').addEventListener('change', render);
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

document.addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
document.addEventListener('dragleave', () => document.body.classList.remove('dragging'));
document.addEventListener('drop', (event) => {
  document.body.classList.remove('dragging');
  receive(event, event.dataTransfer);
});
