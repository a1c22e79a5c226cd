import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RULES } from '../../src/lint/rules/index.generated.ts';
import { useBrowser } from '../support/browser.ts';
import { flowlatch, folderWith, ROOT } from '../support/cli.ts';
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
  await press('ArrowUp');
  for (let stops = 0; stops < 20 && (await focused()) !== 'Show in the picture'; stops++) await press('Tab');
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
  expect(await page.locator('.workflows li').first().textContent()).toContain('delete the ``` lines');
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

test('the answer, the trigger, the changes and what to set up are all on the first screen', async () => {
  const { page } = await open(PAGE);
  await choose(page, { 'lab.json': readFileSync(join(ROOT, 'workflows/lab.json')) });
  for (const text of [
    'No problem found',
    'Manual Trigger',
    'Write Candidate',
    'openAiApi',
    'AI review queue',
    'gpt-4.1-mini',
  ]) {
    const { y, height } = await page.locator('.verdict, .summary').getByText(text).last().boundingBox();
    expect(y + height, text).toBeLessThan(800);
  }
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test.each([
  [
    'a node that was not checked',
    exportText({
      nodes: { Start: 'manualTrigger', Thing: 'n8n-nodes-acme.thing' },
      routes: ['Start > Thing'],
    }),
    '"Thing"',
  ],
  ['no nodes', '{"nodes":[],"connections":{}}', 'no nodes'],
])('there is no green tick for a file with %s', async (_, content, why) => {
  const { page } = await open(PAGE);
  await page.getByLabel('Team').check();
  await choose(page, { 'a.json': content });
  expect(await page.locator('#results .good').count()).toBe(0);
  expect(await page.locator('.verdict').innerText()).toMatch(new RegExp(`Read first[^]*${why}`));
});

test('files find the workflows that they call, and the open one stays open under another preset', async () => {
  const Call = {
    type: 'executeWorkflow',
    parameters: { workflowId: { __rl: true, mode: 'id', value: 'm1' } },
  };
  const { page } = await open(PAGE);
  await choose(page, {
    'caller.json': exportText({ nodes: { Start: 'manualTrigger', Call }, routes: ['Start > Call'] }),
    'mailer.json': JSON.stringify({ ...JSON.parse(MAILER), id: 'm1' }),
  });
  await page.locator('.workflows').getByRole('link', { name: 'caller.json' }).click();
  await page.getByLabel('Team').check();
  expect(await page.locator('.workflow:visible').innerText()).toMatch(
    /caller.json[^]*Preset: team[^]*uses Gmail/,
  );
});

const send = (page, kind, text) =>
  page.evaluate(
    ([kind, text]) => {
      const data = new DataTransfer();
      data.setData('text/plain', text);
      const event =
        kind === 'paste'
          ? new ClipboardEvent(kind, { clipboardData: data })
          : new DragEvent(kind, { dataTransfer: data });
      document.dispatchEvent(event);
    },
    [kind, text],
  );

test('nodes that were copied from the canvas, which have no name', async () => {
  const { nodes, connections } = JSON.parse(MAILER);
  const { page } = await open(PAGE);
  await send(
    page,
    'paste',
    JSON.stringify({ nodes, connections, pinData: {}, meta: { instanceId: 'ab'.repeat(32) } }),
  );
  expect(await page.locator('#results h2').textContent()).toBe('Pasted text');
  expect(await rulesShown(page)).toEqual(rulesOfTheCommand('strict'));
});

test('a dragged link, dropped text or a stray paste leaves the results', async () => {
  const { page } = await open(PAGE);
  await choose(page, { 'mailer.json': MAILER });
  const { x, y } = await page.getByText('zoom in').boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x - 30, y + 20, { steps: 5 });
  await page.mouse.up();
  expect(await page.getByRole('status').textContent()).toContain('Checked 1 workflow');
  for (const kind of ['drop', 'paste']) await send(page, kind, 'See you at ten');
  expect(await page.locator('#results h2').textContent()).toBe('Mailer');
  expect(await page.getByRole('status').innerText()).toContain('The results below are kept');
});

test('selected text that is dragged a few pixels leaves the results', async () => {
  const { page } = await open(PAGE);
  await choose(page, { 'mailer.json': MAILER });
  const heading = page.getByText('What starts it');
  await heading.selectText();
  const { x, y } = await heading.boundingBox();
  await page.mouse.move(x + 10, y + 8);
  // Chromium takes a drag that starts at once for a new selection.
  await page.mouse.down();
  await page.waitForTimeout(300);
  await page.mouse.move(x + 40, y + 30, { steps: 5 });
  await page.mouse.up();
  expect(await page.locator('#results h2').textContent()).toBe('Mailer');
  expect(await page.getByRole('status').textContent()).toContain('Checked 1 workflow');
});

test.each([
  ['ten files', (all) => Object.fromEntries(all.map((text, at) => [`${at}.json`, text]))],
  ['ten workflows in one file', (all) => ({ 'all.json': `[${all.join()}]` })],
])('%s are one short list, worst first', async (_, filesOf) => {
  const clean = Array.from({ length: 9 }, (_, at) =>
    exportText({ nodes: { Start: 'manualTrigger' }, rest: { name: `Clean ${at}` } }),
  );
  const { page } = await open(PAGE);
  await choose(page, filesOf([...clean, MAILER]));
  const names = await page.locator('.workflows a').allTextContents();
  expect([names.length, names[0]]).toEqual([10, 'Mailer']);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(1600);
  const rule = page.locator('.rules details', { hasText: 'external-action' });
  await rule.locator('summary').click();
  await rule.getByRole('link').click();
  expect(await page.locator('#results h2:visible').allTextContents()).toEqual(['Mailer']);
});

test('the result can be copied, and saved as a report that works by itself', async () => {
  const { page, incidents } = await open(PAGE, { permissions: ['clipboard-read', 'clipboard-write'] });
  await choose(page, { 'mailer.json': MAILER });
  await page.getByRole('button', { name: 'Copy the result' }).click();
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^Do not import \(Mailer\)[^]*"Notify" can act outside n8n.*\nFix: /,
  );

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save the report' }).click();
  const path = join(folderWith({}), 'saved.html');
  await (await download).saveAs(path);
  const saved = await open(path);
  expect(await rulesShown(saved.page)).toEqual(await rulesShown(page));
  await saved.page.locator('.node.error').first().click();
  await saved.page.locator('.notes .finding').first().waitFor();
  expect([...incidents, ...saved.incidents]).toEqual([]);
});

test.each(['Strict', 'Team'])('no advice speaks of a config, under %s', async (preset) => {
  const { page } = await open(PAGE);
  await page.getByLabel(preset).check();
  const files = RULES.map(({ id, examples }) => [`${id}.json`, exportText(examples.bad)]);
  await choose(page, {
    ...Object.fromEntries(files),
    'thing.json': exportText({ nodes: { Thing: 'n8n-nodes-acme.thing' } }),
  });
  const advice = await page.locator('.finding dd:first-of-type').allTextContents();
  expect(advice.length).toBeGreaterThan(10);
  expect(advice.filter((text) => /\bconfig\b/.test(text))).toEqual([]);
});

test('an ordinary node type is not masked', async () => {
  const { page } = await open(PAGE);
  // On one line, so that a finding quotes the type.
  const { nodes } = JSON.parse(exportText({ nodes: { Extract: 'informationExtractor' } }));
  const [{ name, type, typeVersion }] = nodes;
  await choose(page, { 'a.json': JSON.stringify({ nodes: [{ name, type, typeVersion }], connections: {} }) });
  expect(await page.locator('.source').first().innerText()).toContain('.informationExtractor');
  expect(await page.locator('#results').innerText()).toContain('Information Extractor');
  expect(await page.locator('#results').innerText()).not.toContain('***');
});

test('long names fit a phone', async () => {
  const name = 'a_very_long_name_'.repeat(10);
  const { page } = await open(PAGE, { viewport: { width: 360, height: 740 } });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await choose(page, {
    [`${name}.json`]: exportText({ nodes: { [name]: 'gmail' } }),
    [`${name}2.json`]: '{',
  });
  expect(await width()).toBe(360);
  await page.locator('.workflows a').last().click();
  expect(await width()).toBe(360);
});
