import { html, type Html } from './html.ts';

/** What a mark means. Each has a sign as well as a colour, so that it survives a grey print. Weakest first. */
export const TONES = {
  good: { sign: '✓', label: 'Fine' },
  run: { sign: '▸', label: 'Route of the run' },
  info: { sign: 'i', label: 'Note' },
  changed: { sign: '~', label: 'Changed' },
  removed: { sign: '−', label: 'Removed' },
  added: { sign: '+', label: 'Added' },
  warning: { sign: '!', label: 'Warning' },
  error: { sign: '×', label: 'Error' },
} as const;

export type Tone = keyof typeof TONES;

export function badge(tone: Tone, label: string = TONES[tone].label): Html {
  return html`<span class="badge ${tone}"><b aria-hidden="true">${TONES[tone].sign}</b>${label}</span>`;
}
