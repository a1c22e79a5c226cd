import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const found = (rest) => findingsOf('personal-data', { nodes: { A: 'manualTrigger', B: 'noOp' }, rest });
const pinned = (json) => found({ pinData: { A: [{ json }] } });
const ADDRESS = 'mara.voss@post.invented';

test.each([
  [{ from: `Mara Voss <${ADDRESS}>` }, 'e-mail address'],
  [{ text: 'Call me on +49 171 3920 048.' }, 'phone number'],
  [{ contact: { mobilePhone: '0171 3920048' } }, 'phone number'],
  [{ phone: 491713920048 }, 'phone number'],
  [{ account: 'DE89 3704 0044 0532 0130 00' }, 'bank account'],
  [{ cardNumber: '4000 1382'.concat('74659010') }, 'card number'],
  [{ ssn: '078-05-1120' }, 'identity number'],
  [{ last_name: 'Voss', date_of_birth: '1984-03-02' }, 'name, date of birth'],
])('finds %j', (json, detail) => {
  expect(pinned(json)).toMatchObject([
    { node: 'A', severity: 'warning', message: expect.stringContaining(`(${detail})`) },
  ]);
});

test.each([
  { email: 'mara@example.org', other: 'mara@shop.test' },
  { email: 'support@post.invented', other: 'john.doe@post.invented' },
  { messageId: '<abc@mail.invented>', image: 'logo@2x.png' },
  { phone: '+1 202 555 0143', mobile: '+44 7700 900123' },
  { date: '2026-01-02T10:00:00+01:00', order: '4917139200' },
])('passes %j', (json) => expect(pinned(json)).toEqual([]));

test('a name alone is a note', () =>
  expect(pinned({ lastName: 'Voss' })).toMatchObject([{ severity: 'info' }]));

test('pins are one finding and static data another, and neither repeats the details', () => {
  const items = [{ json: { ADDRESS } }];
  const findings = found({ pinData: { A: items, B: items }, staticData: { global: { seen: [ADDRESS] } } });
  expect(findings).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toContain('voss');
});
