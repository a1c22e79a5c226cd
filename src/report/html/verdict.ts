import type { Answer, Verdict } from '../../lint/verdict.ts';
import { html, type Html } from '../markup/html.ts';
import { badge, type Tone } from '../markup/tone.ts';
import { sentence } from '../sentence.ts';
import { ANSWER_WORDS, detailLines, reasonText, settingsText } from '../verdict-text.ts';
import { folded } from './summary.ts';

const TONE_OF: Record<Answer, Tone> = {
  'do-not-import': 'error',
  'read-first': 'warning',
  'no-problem-found': 'good',
};

export function answerBadge(answer: Answer): Html {
  return badge(TONE_OF[answer], ANSWER_WORDS[answer]);
}

export function verdictHtml(verdict: Verdict): Html {
  const details = detailLines(verdict);
  return html`<div class="card verdict ${TONE_OF[verdict.answer]}">
    <p class="row">
      ${answerBadge(verdict.answer)} <span>${sentence(reasonText(verdict))}</span>
      <span class="muted">${settingsText(verdict)}</span>
    </p>
    ${details.length > 0 && folded(details)}
  </div>`;
}
