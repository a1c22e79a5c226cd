import { expect, test } from 'vitest';
import { LAB } from '../../support/lab.ts';
import { messagesOf, outcomeOf } from '../support.ts';

const page = (body: string) => ({
  'onlinetext.html': `<!DOCTYPE html><html><body><p>${body}</p></body></html>`,
});

test('a pasted workflow is graded', async () => {
  const pasted = LAB.replaceAll('&', '&amp;')
    .replace(/[<>']/g, (sign) => `&#${sign.codePointAt(0)};`)
    .replaceAll('"', '&quot;')
    .replaceAll('  ', '&nbsp; ')
    .replaceAll('\n', '<br>');
  expect(await outcomeOf(page(pasted), true)).toBe('pass');
});

test('other text is said to be online text', async () => {
  expect(await messagesOf(page('See my upload.'))).toEqual([expect.stringContaining('it is online text')]);
});
