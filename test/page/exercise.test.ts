import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { traceOf } from '../grade/support.ts';
import { useBrowser } from '../support/browser.ts';
import { flowlatch, folderWith, ROOT } from '../support/cli.ts';
import { fields, lab, LESSON_PROSE } from '../support/lab.ts';

const open = useBrowser();

async function agreeOn(works: Record<string, string>, ...rubric: string[]) {
  const cwd = folderWith(works);
  expect(flowlatch(['page', '--out', 'page.html', '--rubric', ...rubric], { cwd }).code).toBe(0);
  const { page, incidents } = await open(join(cwd, 'page.html'), { timezoneId: 'Asia/Tokyo' });
  expect(await page.locator('#choose').isVisible()).toBe(true);
  const given = rubric.flatMap((file) => ['--rubric', file]);
  const { submissions } = JSON.parse(
    flowlatch(['grade', ...Object.keys(works), ...given, '--format', 'json'], { cwd }).stdout,
  );
  for (const { verdict, reasons, files } of submissions) {
    const [{ path }] = files;
    await page.setInputFiles('#files', join(cwd, path));
    await page.locator('#results code', { hasText: path }).waitFor();
    expect(await page.locator('#results h2 .badge').textContent()).toContain(verdict);
    const told = (await page.locator('.point').allTextContents()).join(' ');
    for (const { message, fix } of reasons)
      expect([told, told]).toEqual([message.slice(1), fix].map((part) => expect.stringContaining(part)));
    expect(told === '').toBe(reasons.length === 0);
  }
  expect(incidents).toEqual([]);
  return { page, verdicts: submissions.map(({ verdict }) => verdict) };
}

test("the lesson's page gives the command's verdict and feedback, with no request", async () => {
  const helpers =
    "={{ ['a'.hash('sha256').slice(0, 8), 'b'.toSnakeCase(), $now.toFormat('HH'), new Date(0).getHours(), Math.random()].join() }}";
  const { page, verdicts } = await agreeOn({
    'ada.json': lab().text,
    'ben.json': lab()
      .set('Normalise Attempt 2', 'attempt_count', 1)
      .replaceAll({ 'Normalise Attempt 2': '<img src=x>' }).text,
    'cem.json': lab().set('Human Review Row', 'status', helpers).text,
    'dan.json': await traceOf(lab(), [LESSON_PROSE]),
    'eli.json': lab().editCode(1, 'try {', 'for (;;); try {').text,
    'fay.json': lab()
      .standIn(1, 'set', fields({ text: LESSON_PROSE }))
      .put('Manual Trigger', 'scheduleTrigger').text,
    'gus.json': 'no export',
  });
  expect(verdicts).toEqual(['pass', 'fail', 'fail', 'pass', 'fail', 'pass', 'review']);
  expect(await page.locator('footer pre').textContent()).toContain('Sustainable Use License');
}, 120_000);

test("another rubric's page shows points, and does not hold the model answer", async () => {
  const answer = readFileSync(join(ROOT, 'rubrics/orders.answer.json'), 'utf8');
  const { page } = await agreeOn(
    { 'ada.json': answer.replace('404', '200').replaceAll('In Stock?', 'Found') },
    join(ROOT, 'rubrics/orders.yaml'),
  );
  expect(await page.locator('#results h2').textContent()).toContain('8 of 10 points');
  expect(await page.content()).not.toContain('In Stock?');
}, 120_000);

test("the package holds none of n8n's code", () => {
  expect(readFileSync(join(ROOT, 'dist/exercise-licences.txt'), 'utf8')).not.toContain('n8n-workflow');
});
