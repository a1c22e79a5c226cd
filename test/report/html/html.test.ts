import { expect, test } from 'vitest';
import { html, tight } from '../../../src/report/markup/html.ts';

test('values become text, in content and in attributes', () => {
  const value = `"'<b>&`;
  const escaped = '&#34;&#39;&#60;b&#62;&#38;';
  expect(tight`<p title="${value}">${value}</p>`.markup).toBe(`<p title="${escaped}">${escaped}</p>`);
});

test('templates and lists nest, and what is absent leaves nothing', () => {
  expect(html`${[html`<br />`, [0, '<']]}${false}${null}${undefined}`.markup).toBe('<br />0&#60;');
});

test('a mark that reorders text is made visible, and a line break stays', () => {
  expect(html`${'a\u202Eb\nc'}`.markup).toBe('a\uFFFDb\nc');
});
