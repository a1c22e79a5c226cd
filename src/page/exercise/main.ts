// The page on which students check their own work. It grades as the command does.
import type { Graded } from '../../grade/result.ts';
import { grade } from '../../grade/submission.ts';
import type { Upload } from '../../grade/uploads/files.ts';
import { LIMITS, megabytes } from '../../grade/uploads/limits.ts';
import { isPicture, isSystemFile } from '../../grade/uploads/names.ts';
import { feedbackText } from '../../report/class/feedback.ts';
import '../../report/html/controls.ts';
import { element, onSources, type Source } from '../input.ts';
import { GIVEN } from './given.ts';
import { resultHtml } from './result.ts';

// QuickJS asks the browser for its zone, and the command runs a student's code in UTC.
// oxlint-disable-next-line no-extend-native
Date.prototype.getTimezoneOffset = () => 0;

function uploadOf({ name: path, content }: Source): Upload {
  if (isSystemFile(path)) return { path, kind: 'system' };
  if (isPicture(path)) return { path, kind: 'picture' };
  if (content === undefined || /\.zip$/i.test(path))
    return {
      path,
      kind: 'unreadable',
      reason: 'the page opens no folder or zip: drop the files that are in it',
    };
  if (content.length > LIMITS.file)
    return { path, kind: 'refused', reason: `it is over the limit of ${megabytes(LIMITS.file)}` };
  return {
    path,
    kind: 'read',
    bytes: typeof content === 'string' ? new TextEncoder().encode(content) : content,
  };
}

let shown: Graded | undefined;
let queue = Promise.resolve();

async function check(sources: readonly Source[]): Promise<void> {
  Object.assign(element('#status'), { textContent: 'Running your workflow…', className: 'card' });
  element('#results').replaceChildren();
  // Lets the browser paint that before the work starts.
  await new Promise((resolve) => setTimeout(resolve, 30));
  const uploads = sources.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(uploadOf);
  shown = await grade({ label: 'Your work' }, uploads, { rubric: GIVEN.rubric });
  element('#results').innerHTML = resultHtml(shown).markup;
  Object.assign(element('#status'), { textContent: '', className: 'unseen' });
  element('#results h2').focus();
}

onSources((sources) => {
  if (sources.length > 0) queue = queue.then(() => check(sources));
});

element('#save').addEventListener('click', () => {
  const href = URL.createObjectURL(new Blob([feedbackText(shown!)], { type: 'text/plain' }));
  Object.assign(document.createElement('a'), { href, download: 'feedback.txt' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
