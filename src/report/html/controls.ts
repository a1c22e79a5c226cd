// What runs in the browser, in every report and in the offline page. Links and styles do the zooming and choose the
// workflow, so a report can be read where scripts are blocked. This adds focus, Escape, search, copying and printing.
import { offerSearch } from './search.ts';

document.documentElement.classList.add('scripted');
document.querySelectorAll<HTMLElement>('.search').forEach(offerSearch);

/** The link that zoomed in, which gets the focus back. */
let opener: HTMLElement | SVGElement | undefined;

document.addEventListener('click', (event) => {
  const clicked = event.target as Element;
  const link = clicked.closest<HTMLElement | SVGElement>('a[href^="#"]');
  const button = clicked.closest<HTMLElement>('[data-copy]');
  if (button) void copy(button, button.dataset.copy!);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.matches('.zoom.out')) return zoomOut(link.closest('.figure')!);
  const left = link.closest('.workflow');
  opener = link;
  location.assign(link.getAttribute('href')!);
  arrive();
  if (left && link.matches('.back'))
    document.querySelector<HTMLElement>(`.workflows [href="#${left.id}"]`)?.focus();
});

document.addEventListener('keydown', ({ key }) => {
  const figure = key === 'Escape' && document.querySelector('.figure:has(:target)');
  if (figure) zoomOut(figure);
});

addEventListener('hashchange', () => {
  const target = document.querySelector(':target');
  // After a click this is done already. It is for the Back button.
  if (target?.closest('.figure') && !target.closest('.figure')!.contains(document.activeElement))
    showNotes(target);
});

function arrive(): void {
  const target = document.querySelector<HTMLElement>(':target');
  const canvas = target?.closest<HTMLElement>('.canvas');
  if (!target || !canvas)
    return target?.querySelector<HTMLElement>('h2[tabindex]')?.focus({ preventScroll: true });
  showNotes(target);
  target.scrollIntoView({ block: 'center', inline: 'center' });
  canvas.closest('.figure')!.scrollIntoView({ block: 'nearest' });
  (target.closest<SVGElement>('.node') ?? canvas).focus({ preventScroll: true });
}

/** Puts under the picture what the report says about the node or the mark that is zoomed in on. */
function showNotes(target: Element): void {
  const node = target.closest<SVGElement>('.node');
  const marks = node ? (node.dataset.marks?.split(' ') ?? []) : [target.id];
  const cards = marks.flatMap((id) => document.querySelector(`li [href="#${id}"]`)?.closest('li') ?? []);
  const copies = cards.map((card) => card.cloneNode(true) as Element);
  for (const one of copies) one.querySelector('a')!.remove();
  const title = Object.assign(document.createElement('li'), {
    textContent: node?.querySelector('title')!.textContent,
  });
  target
    .closest('.figure')!
    .querySelector('.notes')!
    .replaceChildren(...(copies.length > 0 ? copies : [title]));
}

function zoomOut(figure: Element): void {
  location.replace(`#${figure.id}`);
  figure.querySelector('.notes')!.replaceChildren();
  (opener?.isConnected ? opener : figure.querySelector<HTMLElement>('.canvas'))?.focus();
}

async function copy(button: HTMLElement, text: string): Promise<void> {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'This browser does not allow copying';
  }
  setTimeout(() => (button.textContent = label), 3000);
}

let folded: HTMLDetailsElement[] = [];

addEventListener('beforeprint', () => {
  folded = [...document.querySelectorAll<HTMLDetailsElement>('details:not([open])')];
  for (const details of folded) details.open = true;
});

addEventListener('afterprint', () => {
  for (const details of folded) details.open = false;
});
