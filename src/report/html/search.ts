// Runs in the browser. A search box narrows a report to the parts that hold every word that is typed.

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Each `.searched` is found by the text of its `.words`. A picture names every node, and would match nearly anything. */
export function offerSearch(form: HTMLElement): void {
  const box = form.querySelector('input')!;
  const parts = [...document.querySelectorAll('.searched')];
  const textOf = (part: Element): string =>
    folded([...part.querySelectorAll('.words')].map(({ textContent }) => textContent).join(' '));
  let texts: string[] | undefined;

  const search = (): void => {
    texts ??= parts.map(textOf);
    const words = folded(box.value).match(/\S+/g) ?? [];
    const fits = texts.map((text) => words.every((word) => text.includes(word)));
    for (const [at, part] of parts.entries()) part.classList.toggle('missed', !fits[at]);
    document.body.classList.toggle('searching', words.length > 0);
    form.querySelector('output')!.value =
      words.length > 0 ? `${fits.filter(Boolean).length} of ${parts.length}` : '';
  };
  box.addEventListener('input', search);
  form.hidden = false;
}
