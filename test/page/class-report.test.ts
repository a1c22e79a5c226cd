import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { flowlatch } from '../support/cli.ts';
import { LAB, lab } from '../support/lab.ts';

const noRetry = () => lab().wire('Attempt 1 Valid?', 1, 'Human Review Row');

/** The same nodes, dropped on the canvas in no order. */
function scattered(seed: number) {
  const draft = noRetry();
  for (const [at, node] of draft.json.nodes.entries())
    node.position = [((at * seed) % 7) * 224, ((at * at + seed * at) % 5) * 104];
  return draft.text;
}

const CLASS = {
  'Ana Núñez (50%)': LAB,
  Ben: JSON.stringify({ ...lab().wire('Attempt 2 Valid?', 1).json, active: true }),
  Kim: noRetry().text,
  ...Object.fromEntries([2, 3, 4, 5].map((seed) => [`Lee ${seed}`, scattered(seed)])),
};

const open = useBrowser();
const cwd = mkdtempSync(join(tmpdir(), 'flowlatch-'));
beforeAll(() => {
  for (const [name, text] of Object.entries(CLASS)) writeFileSync(join(cwd, `${name}.json`), text);
  flowlatch(['grade', '.', '--out', 'out'], { cwd });
});
afterAll(() => rmSync(cwd, { recursive: true }));

const report = () => open(join(cwd, 'out/report.html'));
const shownNames = (page) => page.locator('.student:visible summary strong').allTextContents();

test("each student's row links their own feedback", async () => {
  const { page } = await report();
  for (const name of Object.keys(CLASS)) {
    const address = await page
      .getByRole('link', { name: `Feedback for ${name}` })
      .evaluate(({ href }) => href);
    expect(readFileSync(fileURLToPath(address), 'utf8').split(':')[0]).toBe(name);
  }
});

test('a search narrows the class by name or mistake, whatever the case and accents', async () => {
  const { page, incidents } = await report();
  const found = async (text) => {
    await page.getByRole('searchbox').fill(text);
    return shownNames(page);
  };
  expect(await found('NUNEZ ana')).toEqual(['Ana Núñez (50%)']);
  expect(await found('active')).toEqual(['Ben']);
  expect(await found('nobody')).toEqual([]);
  expect(await page.locator('output').textContent()).toBe('0 of 7');
  expect(await found('')).toHaveLength(7);
  expect(incidents).toEqual([]);
});

test('a note is told from a failure in words, in the row and under it', async () => {
  const ben = (await report()).page.locator('.student', { hasText: 'Ben.json' });
  expect(await ben.locator('.gist .error').first().innerText()).not.toContain('Note');
  expect(await ben.locator('.gist .info').first().innerText()).toContain('Note: ');
  expect([...new Set(await ben.locator('.point .badge').allTextContents())]).toEqual(['×Fails', 'iNote']);
});

test('print shows every student whole and within the sheet, even during a search', async () => {
  const { page } = await report();
  await page.getByRole('searchbox').fill('Ben');
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: 'print' });
  const lost = await page.locator('.student .point, .picture, .facts, .topic a').evaluateAll((all) => ({
    parts: all.length,
    lost: all.filter((part) => !part.checkVisibility() || part.getBoundingClientRect().right > innerWidth)
      .length,
  }));
  expect(lost.parts).toBeGreaterThan(20);
  expect(lost.lost).toBe(0);
  expect(await page.getByRole('searchbox').isVisible()).toBe(false);
});

test('no route touches a node that did not run, and such a node is faded', async () => {
  const { page } = await report();
  const kim = page.locator('.student', { hasText: 'Kim.json' });
  const idle = await kim.locator('.node.idle title').allTextContents();
  expect(idle).toContainEqual(expect.stringMatching(/^Model Attempt 2 .*did not run/));
  expect(idle.join()).not.toMatch(/Attempt 1|Chat Model/);

  await page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
  const crossings = await page.locator('.picture').evaluateAll((pictures) =>
    pictures.map((picture) => {
      const points = [...picture.querySelectorAll('.route.run .wire')].flatMap((wire) =>
        Array.from({ length: wire.getTotalLength() / 6 }, (_, at) =>
          wire.getPointAtLength(at * 6).matrixTransform(wire.getScreenCTM()),
        ),
      );
      const isCrossed = ({ left, right, top, bottom }) =>
        points.some(({ x, y }) => x > left && x < right && y > top && y < bottom);
      const crossed = [...picture.querySelectorAll('.node.idle')].filter((node) =>
        isCrossed(node.querySelector('.tile').getBoundingClientRect()),
      );
      return points.length > 0 && crossed.map((node) => node.querySelector('title').textContent);
    }),
  );
  expect(crossings).toEqual(Object.keys(CLASS).map(() => []));
});
