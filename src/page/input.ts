// The ways in which files and text get into a page.

/** Something that the user dropped, chose or pasted. It has no content if the browser could not open it. */
export interface Source {
  readonly name: string;
  readonly content: Uint8Array | string | undefined;
}

export const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;

const PASTED = 'Pasted text';

export function onSources(show: (sources: readonly Source[]) => void): void {
  const chooser = element<HTMLInputElement>('#files');
  const pasteBox = element<HTMLTextAreaElement>('#paste');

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
}
