import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { flowlatch, ROOT } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const open = useBrowser();
const PAGE = join(ROOT, 'dist/flowlatch.html');

const MAILER = exportText({
  nodes: { Start: 'manualTrigger', Ask: 'chainLlm', Model: 'lmChatOpenAi', Notify: 'gmail' },
  routes: ['Start > Ask > Notify', 'Model > Ask'],
  rest: { name: 'Mailer' },
});

async function choose(page, files: Record<string, string | Buffer>) {
  const chosen = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: 'application/json',
    buffer: Buffer.from(content),
  }));
  await page.setInputFiles('#files', chosen);
  await page.locator('#results section').first().waitFor();
}

const rulesShown = async (page) => (await page.locator('.finding .row code').allTextContents()).sort();

function rulesOfTheCommand(preset) {
  const { files } = JSON.parse(
    flowlatch(['lint', '-', '--preset', preset, '--format', 'json'], { input: MAILER }).stdout,
  );
  return files[0].findings.map(({ rule }) => rule).sort();
}

test("a chosen file gets its picture, its summary and the command's findings, under either preset", async () => {
  const { page, incidents } = await open(PAGE);
  await choose(page, { 'mailer.json': MAILER });
  expect(await page.locator('.picture .name').allTextContents()).toEqual(['Start', 'Ask', 'Model', 'Notify']);
  expect(await page.locator('.summary').textContent()).toContain('Gmail');
  expect(await rulesShown(page)).toContain('external-action');
  expect(await rulesShown(page)).toEqual(rulesOfTheCommand('strict'));
  await page.getByLabel('Team').check();
  expect(await rulesShown(page)).toEqual(rulesOfTheCommand('team'));
  expect(incidents).toEqual([]);
});

test('a dropped file, saved as UTF-16', async () => {
  const { page } = await open(PAGE);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], 'dropped.json'));
      return data;
    },
    [...Buffer.from(`\uFEFF${MAILER}`, 'utf16le')],
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  expect(await page.locator('#results h2').textContent()).toBe('Mailer');
});

test('by keyboard alone: open the chooser, paste, change the preset, go to a finding', async () => {
  const { page } = await open(PAGE);
  const chooser = page.waitForEvent('filechooser');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () => page.locator(':focus').textContent();
  await page.evaluate(
    (text) =>
      document.addEventListener('copy', (event) => {
        event.clipboardData.setData('text/plain', text);
        event.preventDefault();
      }),
    MAILER,
  );

  await press('Tab', 'Enter');
  await chooser;
  await press('ControlOrMeta+c', 'Tab', 'ControlOrMeta+v');
  expect(await focused()).toBe('Mailer');

  await press('Shift+Tab', 'ArrowDown');
  expect(await rulesShown(page)).not.toContain('external-action');
  await press('ArrowUp', 'Tab', 'Tab', 'Tab');
  expect(await focused()).toBe('Show in the picture');
  await press('Enter');
  await page.getByText('Show all').waitFor();
});

test('markup in names stays text, and a secret is masked', async () => {
  const markup = [
    '<img src=x onerror=alert(1)>',
    '</svg></title><script>alert(2)</script>',
    '" onfocus="alert(3)',
  ];
  const key = openAiKey();
  const nodes = {
    [markup[0]]: {
      type: 'switch',
      parameters: { rules: { values: [{ outputKey: markup[1] }, { outputKey: markup[2] }] } },
    },
    [markup[1]]: { type: 'httpRequest', parameters: { url: `https://example.com/?key=${key}` } },
    [markup[2]]: markup[0],
    [key]: 'gmail',
  };
  const { page, incidents } = await open(PAGE);
  await choose(page, {
    [markup[0]]: exportText({ nodes, routes: [markup.join(' > ')], rest: { name: markup[1] } }),
  });
  expect(await page.locator('#results :is(img, script, [onfocus], [onerror])').count()).toBe(0);
  const titles = await page.locator('.picture title').allTextContents();
  expect(markup.map((name, at) => titles[at].slice(0, name.length))).toEqual(markup);
  expect(await page.locator('#results').innerHTML()).not.toContain(key.slice(-10));
  expect(incidents).toEqual([]);
});

test('a file that is no export says why, and the others are still shown', async () => {
  const { page } = await open(PAGE);
  await choose(page, { 'notes.json': '```json\n{}\n```', 'mailer.json': MAILER });
  expect(await page.locator('#results section').first().textContent()).toContain('delete the ``` lines');
  expect(await page.locator('.picture').count()).toBe(1);
  expect(await page.getByRole('status').textContent()).toContain('1 file could not be read');
});

test('the policy stops requests, and scripts other than its own', async () => {
  const received = [];
  const server = createServer((request, response) => response.end(`${received.push(request.url)}`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { page } = await open(PAGE);
  await page.evaluate((address) => {
    window.blocked = new Set();
    document.addEventListener('securitypolicyviolation', (event) =>
      window.blocked.add(event.effectiveDirective),
    );
    fetch(address).catch(() => {});
    document.body.insertAdjacentHTML('beforeend', `<img src="${address}"><form action="${address}"></form>`);
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    document.forms[0].submit();
  }, `http://127.0.0.1:${server.address().port}/`);
  await expect
    .poll(() => page.evaluate(() => [...window.blocked]), { timeout: 20_000 })
    .toEqual(expect.arrayContaining(['connect-src', 'form-action', 'img-src', 'script-src-elem']));
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(received).toEqual([]);
});

test("Python's parser is in the page", async () => {
  const { page, incidents } = await open(PAGE);
  const parameters = { language: 'pythonNative', pythonCode: 'import os\nos.remove(a)' };
  await choose(page, { 'python.json': exportText({ nodes: { Tidy: { type: 'code', parameters } } }) });
  expect(await rulesShown(page)).toContain('external-action');
  expect(incidents).toEqual([]);
});
