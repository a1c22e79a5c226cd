import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { afterAll, expect, test } from 'vitest';
import { rest } from '../../scripts/n8n/server.ts';
import { run } from '../../src/run/index.ts';
import { asking } from '../run/support/answer-cases.ts';
import { BACK, essence, flow, node, ONE, set } from '../run/support/nodes.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

let mails = [];
const smtp = createServer((socket) => {
  let mail;
  socket.on('error', () => socket.destroy()).write('220 ready\r\n');
  createInterface(socket).on('line', (line) => {
    if (mail === undefined) {
      if (line === 'DATA') mail = '';
      socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
    } else if (line === '.') {
      mails.push(mail.replaceAll('=3D', '=').replaceAll('&amp;', '&'));
      mail = undefined;
      socket.write('250 ok\r\n');
    } else mail += line.endsWith('=') ? line.slice(0, -1) : `${line}\n`;
  });
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
const { id, name } = await rest(n8n.access, 'POST', '/credentials', {
  name: 'Mail',
  type: 'smtp',
  data: { host: '127.0.0.1', port: smtp.address().port, secure: false, disableStartTls: true },
});
afterAll(async () => {
  smtp.close();
  await n8n.api('DELETE', `/credentials/${id}`);
});

const mail = (type, parameters = {}) =>
  node(
    type,
    {
      operation: 'sendAndWait',
      fromEmail: 'a@example.com',
      toEmail: 'b@example.com',
      subject: 'Question',
      message: '=About {{ $json.text }}',
      approvalOptions: { values: { approvalType: 'double' } },
      ...parameters,
    },
    { typeVersion: 2.1, webhookId: 'ask', credentials: { smtp: { id, name } } },
  );

const USE = set({
  fields: '={{ Object.keys($json).join() }}',
  answer: '={{ Object.keys($json.data ?? {}).join() }}',
  approved: '={{ $json.data?.approved }}',
});

/** Runs until the mail is out, follows the link with this in it, if any, and sees the run to its end. */
async function answered(workflow, link, replies) {
  mails = [];
  const paused = await n8n.run(workflow, { replies, tables: {} });
  expect(paused.status, paused.error?.message).toBe('waiting');
  expect((await run(workflow, { replies })).status).toBe('waiting');
  if (link) {
    const url = new URL(
      mails[0]
        .match(/href="([^"]+)"/g)
        .find((href) => href.includes(link))
        .slice(6, -1),
    );
    await fetch(n8n.url + url.pathname + url.search, { headers: { 'user-agent': BROWSER } });
  }
  return n8n.outcomeOf(paused.execution.id, { through: ['waiting'], seconds: 90 });
}

/** n8n ignores a click that seems to come from a link preview. */
const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0';

const ending = (result) => ({ ...essence(result), steps: essence(result).steps.slice(-2) });

test.each([true, false])('Send and Wait asks once, and gives approved: %s', async (approved) => {
  const workflow = flow({ Ask: mail('emailSend'), USE, BACK });
  const real = await answered(workflow, `approved=${approved}`);
  const offline = await run(workflow, { answers: { Ask: [{ data: { approved } }] } });
  expect(ending(offline)).toEqual(ending(real));
  expect(mails).toEqual(offline.sent.map(({ parameters }) => expect.stringContaining(parameters.message)));
});

test.each([true, false])("the review of an agent's tool, with approved: %s", async (approved) => {
  const { workflow, replies } = asking(
    node('agent', { promptType: 'define', text: 'Count' }, { typeVersion: 3.1 }),
    [{ tool: 'Stock', input: { toolParameters: { input: 'lamp' }, hitlParameters: {} } }, 'Done'],
    {
      Stock: node('toolCode', { description: 'Counts', jsCode: 'return `4 of ${query}`;' }),
      Review: mail('emailSendHitlTool', {
        message: '=May {{ $tool.name }} take {{ $tool.parameters.input }}?',
      }),
    },
    { ...ONE, routes: ['Stock > Review'], after: { USE, BACK } },
  );
  const real = await answered(workflow, `approved=${approved}`, replies);
  const offline = await run(workflow, { replies, answers: { Review: [{ data: { approved } }] } });
  expect(mails).toEqual([expect.stringContaining(offline.sent[0].parameters.message)]);
  expect(ending(offline)).toEqual(ending(real));
  expect(real.prompts.at(-1).includes('4 of lamp')).toBe(approved);
  expect(offline.calls.at(-1).toolUses[0].result.includes('4 of lamp')).toBe(approved);
});

test('Send and Wait passes its input on when its time is up', { timeout: 120_000 }, async () => {
  const values = { limitType: 'afterTimeInterval', resumeAmount: 0.05, resumeUnit: 'minutes' };
  const workflow = flow({ Ask: mail('emailSend', { options: { limitWaitTime: { values } } }), USE, BACK });
  const real = await answered(workflow);
  expect(ending(await run(workflow, { answers: { Ask: [{ $timeout: true }] } }))).toEqual(ending(real));
});
