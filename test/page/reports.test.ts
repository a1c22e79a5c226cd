import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const open = useBrowser();

/** Runs a command on some files, and opens its report from disk. */
function openReport(command: string, files: Record<string, string>, options?) {
  const { stdout } = flowlatch([command, ...Object.keys(files), '--format', 'html'], {
    cwd: folderWith(files),
  });
  return open(join(folderWith({ 'report.html': stdout }), 'report.html'), options);
}

const MARKUP = '<img src=x onerror=alert(1)>';
const CLEAN = { nodes: { Start: 'manualTrigger' } };
const MAILER = {
  nodes: { ...CLEAN.nodes, [MARKUP]: 'gmail' },
  routes: [`Start > ${MARKUP}`],
  rest: { name: MARKUP },
};

test.each([
  ['lint', { 'a.json': exportText(MAILER) }],
  ['show', { 'a.json': exportText(MAILER) }],
  ['diff', { 'a.json': exportText(MAILER), 'b.json': exportText(CLEAN) }],
])(
  'the report of %s stands alone, shows markup as text, and tells about a clicked node',
  async (command, files) => {
    const { page, incidents } = await openReport(command, files);
    expect(await page.locator('.picture .node').count()).toBe(2);
    expect(await page.locator('main').innerText()).toContain(MARKUP);
    await page.locator('.node:is(.error, .removed)').click();
    expect(await page.locator('.notes').innerText()).toContain(MARKUP);
    expect(await page.locator('main :is(img, script, link)').count()).toBe(0);
    expect(incidents).toEqual([]);
  },
);

describe.each(['lint', 'show'])('the report of %s', (command) => {
  test.each([
    ['a node that was not checked', { ...CLEAN.nodes, Thing: 'n8n-nodes-acme.thing' }],
    ['no nodes', {}],
  ])('has no green tick for a file with %s', async (_, nodes) => {
    const { page } = await openReport(command, { 'a.json': exportText({ nodes }) });
    expect(await page.locator('.verdict').innerText()).toContain('Not checked');
    expect(await page.locator('main .good').count()).toBe(0);
  });

  test('fits a phone, with a long file name', async () => {
    const files = { [`${'a_very_long_name_'.repeat(10)}.json`]: exportText(MAILER) };
    const { page } = await openReport(command, files, { viewport: { width: 360, height: 740 } });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

describe('several workflows', () => {
  const named = (name, nodes = {}) => exportText({ nodes: { ...CLEAN.nodes, ...nodes }, rest: { name } });
  const Leak = { type: 'noOp', notes: openAiKey() };
  const clean = Array.from({ length: 97 }, (_, at) => named(`Clean ${at}`));
  const all = [
    ...clean,
    named('Hook', { Hook: 'webhook' }),
    named('Leak', { Leak }),
    named('Worst', { Leak, A: 'gmail', B: 'gmail' }),
  ];
  const instance = { 'all.json': `[${all.join()}]` };

  test.each([
    ['in many files', Object.fromEntries(all.map((text, at) => [`${at}.json`, text]))],
    ['in one file', instance],
  ])('%s are one list, worst first, with totals by rule that lead to them', async (_, files) => {
    const { page } = await openReport('lint', files);
    const names = await page.locator('.workflows a').allTextContents();
    expect([names.length, ...names.slice(0, 4)]).toEqual([100, 'Worst', 'Leak', 'Hook', 'Clean 0']);
    expect(await page.locator('.picture:visible').count()).toBe(0);

    const rule = page.locator('.rules details', { hasText: 'leaked-credential' });
    await rule.locator('summary').click();
    expect(await rule.innerText()).toMatch(/in 2 workflows\s+Worst\s+Leak$/);
    await rule.getByRole('link', { name: 'Leak', exact: true }).click();
    expect(await page.locator('h2:visible').allTextContents()).toEqual(['Leak']);
    expect(await page.locator('.finding:visible').allInnerTexts()).toContainEqual(
      expect.stringContaining('leaked-credential'),
    );
  });

  test('Tab reaches a row, Enter opens it, and the way back leads to that row', async () => {
    const { page } = await openReport('lint', instance);
    const focused = () => page.locator(':focus').textContent();
    for (let stops = 0; stops <= (await page.locator('.rules summary').count()); stops++)
      await page.keyboard.press('Tab');
    expect(await focused()).toBe('Worst');
    await page.keyboard.press('Enter');
    expect(await page.locator('h2:focus').textContent()).toBe('Worst');
    for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.locator('.workflows a:focus').textContent()).toBe('Worst');
  });

  test('can be read where scripts are blocked', async () => {
    const { page } = await openReport('lint', instance, { javaScriptEnabled: false });
    await page.locator('.workflows a').first().click();
    expect(await page.locator('.verdict:visible').innerText()).toContain('Do not import');
    expect(await page.locator('button:visible').count()).toBe(0);
  });
});

test.each([
  ['mouse', (node) => node.click()],
  ['touch', (node) => node.tap()],
  ['keyboard', (node) => node.press('Enter')],
])('a marked node shows its own findings, by %s', async (_, choose) => {
  const files = {
    'a.json': exportText({
      nodes: { ...CLEAN.nodes, First: 'gmail', Second: 'slack' },
      routes: ['Start > First > Second'],
    }),
  };
  const { page } = await openReport('lint', files, { hasTouch: true });
  for (const [name, other] of [
    ['Second', 'First'],
    ['First', 'Second'],
  ]) {
    await choose(page.locator('.node[tabindex="0"]', { hasText: `${name} (` }));
    const notes = page.locator('.notes');
    expect(await notes.innerText()).toContain(`"${name}" can act`);
    expect(await notes.innerText()).not.toContain(`"${other}"`);
    const { y, height } = await notes.boundingBox();
    expect(y + height).toBeLessThanOrEqual(800);
  }
});

const names = Array.from({ length: 250 }, (_, at) => `Step ${at}`);
const LARGE = exportText({
  nodes: Object.fromEntries(
    names.map((name, at) => [
      name,
      { type: at >= 240 ? 'gmail' : 'noOp', position: [(at % 50) * 224, Math.floor(at / 50) * 224] },
    ]),
  ),
  routes: [names.join(' > ')],
});

test("in a picture of 250 nodes, a finding's link shows its node, the arrows scroll, and Escape leads back", async () => {
  const { page } = await openReport('lint', { 'large.json': LARGE });
  const label = page.locator('.node.error .name').first();
  const link = page.getByText('Show in the picture').first();
  expect((await label.boundingBox()).height).toBeLessThan(8);
  await link.press('Enter');
  const { x, y, height } = await label.boundingBox();
  expect(height).toBeGreaterThan(13);
  expect(await page.evaluate(([x, y]) => document.elementFromPoint(x + 8, y + 8)?.textContent, [x, y])).toBe(
    'Step 240',
  );

  await page.keyboard.press('ArrowLeft');
  await expect.poll(async () => (await label.boundingBox()).x).toBeGreaterThan(x);
  await page.keyboard.press('Escape');
  expect((await label.boundingBox()).height).toBeLessThan(8);
  expect(await link.evaluate((one) => one === document.activeElement)).toBe(true);
});

test('a print has the folded lists and the whole picture, also when it is zoomed in', async () => {
  const { page } = await openReport('show', { 'large.json': LARGE });
  await page.getByText('Show in the picture').first().click();
  const last = page.locator('.summary').getByText('"Step 249": uses');
  expect(await last.isVisible()).toBe(false);
  await page.emulateMedia({ media: 'print' });
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  expect(await last.isVisible()).toBe(true);
  expect(
    await page
      .locator('.canvas')
      .evaluate((one) => [one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight]),
  ).toEqual([0, 0]);
});

test('wires that lead back do not lie on one another, or outside the picture', async () => {
  const steps = ['A', 'B', 'C', 'D', 'E', 'F'];
  const nodes = Object.fromEntries(
    steps.map((name, at) => [name, { type: 'noOp', position: [at * 224, 0] }]),
  );
  const routes = ['F > A', 'E > A', 'D > A', 'F > B', 'E > C', 'D > B'];
  const { page } = await openReport('show', { 'a.json': exportText({ nodes, routes }) });
  const levels = await page
    .locator('.picture > .wire')
    .evaluateAll((wires) => wires.map((wire) => wire.getPointAtLength(wire.getTotalLength() / 2).y));
  const sorted = levels.toSorted((a, b) => a - b);
  expect(sorted).toHaveLength(routes.length);
  expect(Math.min(...sorted.slice(1).map((y, at) => y - sorted[at]))).toBeGreaterThan(5);
  expect(sorted.at(-1)).toBeLessThan(
    await page.locator('.picture').evaluate((one) => one.viewBox.baseVal.height),
  );
});
