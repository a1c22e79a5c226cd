import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeEach, onTestFinished } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** Gives a test file a way to open pages from disk. Without Chromium its tests are skipped, or fail in CI. */
export function useBrowser() {
  let browser: Browser | undefined;
  beforeEach(async ({ skip }) => {
    if (!executablePath && process.env.CI) throw new Error('The browser tests need chromium on the PATH.');
    skip(!executablePath, 'needs chromium on the PATH');
    browser ??= await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  return async (path: string, options?: BrowserContextOptions) => {
    const page = await browser!.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(20_000);
    /** Errors, breaches of the policy, dialogs, and requests for anything but the page. */
    const incidents: string[] = [];
    const url = pathToFileURL(path).href;
    page.on('pageerror', (error) => incidents.push(error.message));
    page.on('console', (message) => message.type() === 'error' && incidents.push(message.text()));
    page.on('dialog', (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => request.url() !== url && incidents.push(request.url()));
    await page.goto(url);
    return { page, incidents };
  };
}
