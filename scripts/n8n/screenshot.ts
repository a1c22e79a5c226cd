// Opens workflows/lab.json in n8n's editor as a user would, fails if a node needs repair, and takes the README's picture.
// Run it with `npx jiti scripts/n8n/screenshot.ts`. It needs chromium on the PATH.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { chromium, selectors, type Page } from 'playwright-core';
import { N8n } from './client.ts';
import { startN8n, type Access } from './server.ts';

const EXPORT = 'workflows/lab.json';
const PICTURE = 'docs/images/editor.png';
const MARGIN = 36;

async function importExport(page: Page, { url, cookie }: Access): Promise<void> {
  const [name, value] = cookie.split('=') as [string, string];
  await page.context().addCookies([{ name, value, url }]);
  await page.goto(`${url}/workflow/new`);
  await page.getByTestId('canvas-add-button').waitFor({ state: 'attached' });
  await page.getByTestId('workflow-import-input').setInputFiles(EXPORT);
  const { nodes } = JSON.parse(readFileSync(EXPORT, 'utf8')) as { nodes: unknown[] };
  await page
    .getByTestId('canvas-node')
    .nth(nodes.length - 1)
    .waitFor();
  await page.getByTestId('zoom-to-fit').click();
  // Imported nodes are selected, until a click on the empty canvas.
  await page.getByTestId('canvas').click({ position: { x: 400, y: 90 } });
  await page.waitForTimeout(2000);
}

async function nodesWithIssues(page: Page): Promise<string[]> {
  const marked = page.getByTestId('canvas-node').filter({ has: page.getByTestId('node-issues') });
  return marked.evaluateAll((nodes) => nodes.map((node) => node.getAttribute('data-node-name')!));
}

async function photograph(page: Page): Promise<void> {
  const boxes = await page
    .getByTestId('canvas-node')
    .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
  const x = Math.min(...boxes.map(({ left }) => left)) - MARGIN;
  const y = Math.min(...boxes.map(({ top }) => top)) - MARGIN;
  // A last node has a button to its right, and every node has its name below it.
  const width = Math.max(...boxes.map(({ right }) => right)) + 2 * MARGIN - x;

  const height = Math.max(...boxes.map(({ bottom }) => bottom)) + 2 * MARGIN - y;
  await page.screenshot({ path: PICTURE, clip: { x, y, width, height } });
}

selectors.setTestIdAttribute('data-test-id');
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const server = await startN8n();
try {
  // With the tables and one credential in place, which the editor then chooses, nothing should be left to do.
  const n8n = await N8n.connect(server);
  await n8n.setTables();
  const browser = await chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 2100, height: 900 } });
    page.setDefaultTimeout(90_000);
    await importExport(page, server);
    await photograph(page);
    const unfinished = await nodesWithIssues(page);
    if (unfinished.length > 0)
      throw new Error(`n8n marks these nodes as needing repair: ${unfinished.join(', ')}`);
    console.log(`No node needs repair. Wrote ${PICTURE}.`);
  } finally {
    await browser.close();
    await n8n.close();
  }
} finally {
  await server.stop();
}
