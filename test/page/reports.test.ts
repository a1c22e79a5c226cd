import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summarize } from '../../src/analysis/summary.ts';
import { readExport } from '../../src/export/read.ts';
import { lintExport } from '../../src/lint/lint.ts';
import { diffHtml } from '../../src/report/diff-html.ts';
import { addToTotals, emptyTotals } from '../../src/report/findings-reporter.ts';
import { htmlReporter } from '../../src/report/lint-html.ts';
import { diagramOf } from '../../src/report/picture/diagram.ts';
import { showHtml } from '../../src/report/summary-html.ts';
import { useBrowser } from '../support/browser.ts';
import { folderWith } from '../support/cli.ts';
import { compared } from '../support/compare.ts';
import { exportText, workflowOf } from '../support/lint.ts';

const open = useBrowser();
const openReport = (markup) => open(join(folderWith({ 'report.html': markup }), 'report.html'));

const MARKUP = '<img src=x onerror=alert(1)>';
const CLEAN = { nodes: { Start: 'manualTrigger' } };
const MAILER = {
  nodes: { ...CLEAN.nodes, [MARKUP]: 'gmail' },
  routes: [`Start > ${MARKUP}`],
  rest: { name: MARKUP },
};

function lintReport(files: Record<string, string>) {
  const reporter = htmlReporter();
  const totals = emptyTotals();
  const parts = Object.entries(files).map(([path, text]) => {
    const read = readExport(text);
    const file = { path, ...lintExport(read) };
    addToTotals(totals, file);
    return reporter.file(file, read);
  });
  return reporter.start + parts.join('') + reporter.end({ totals, notices: [] });
}

const unmasked = (text) => text;

test.each([
  ['lint', () => lintReport({ [MARKUP]: exportText(MAILER) })],
  [
    'show',
    () =>
      showHtml(
        diagramOf(workflowOf(MAILER), unmasked),
        lintExport(readExport(exportText(MAILER))).verdicts[0],
        summarize(workflowOf(MAILER), unmasked),
      ),
  ],
  ['diff', () => diffHtml(MARKUP, compared(MAILER, CLEAN))],
])('the report of %s stands alone, and shows markup as text', async (_, report) => {
  const { page, incidents } = await openReport(report());
  expect(await page.locator('.picture .node').count()).toBe(2);
  expect(await page.locator('main').innerText()).toContain(MARKUP);
  expect(await page.locator('img, script, link').count()).toBe(0);
  expect(incidents).toEqual([]);
});

test('lint shows the totals and the gravest file first, and each workflow with its own findings', async () => {
  const both = `[${exportText(CLEAN)}, ${exportText(MAILER)}]`;
  const { page } = await openReport(lintReport({ 'clean.json': exportText(CLEAN), 'both.json': both }));
  const tops = [];
  for (const text of ['Checked 3 workflows', 'both.json', 'clean.json'])
    tops.push((await page.getByText(text).boundingBox()).y);
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  const marks = await page
    .locator('.picture')
    .evaluateAll((all) => all.map((one) => one.querySelectorAll('.sign').length));
  expect(marks).toEqual([0, 0, 1]);
});

test("in a picture of 250 nodes, a finding's link brings its node into view at a readable size", async () => {
  const names = Array.from({ length: 250 }, (_, at) => `Step ${at}`);
  const nodes = names.map((name, at) => [
    name,
    { type: at === 240 ? 'gmail' : 'noOp', position: [(at % 50) * 224, Math.floor(at / 50) * 224] },
  ]);
  const { page } = await openReport(
    lintReport({
      'large.json': exportText({ nodes: Object.fromEntries(nodes), routes: [names.join(' > ')] }),
    }),
  );
  const label = page.locator('.node.error .name');
  expect((await label.boundingBox()).height).toBeLessThan(8);
  await page.getByText('Show in the picture').first().click();
  const { x, y, height } = await label.boundingBox();
  expect(height).toBeGreaterThan(13);
  expect(await page.evaluate(([x, y]) => document.elementFromPoint(x + 8, y + 8)?.textContent, [x, y])).toBe(
    'Step 240',
  );
});
