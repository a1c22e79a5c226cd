import { stringify } from 'flatted';
import { describe, expect, test } from 'vitest';
import { lint } from '../../../src/lint/lint.ts';
import { fromSketch, type Sketch } from '../../../src/nodes/sketch.ts';
import { exportText, findingsOf } from '../../support/lint.ts';
import { code, header, listed, note, opaque, openAiKey, pinned } from '../../support/secrets.ts';

const token = opaque(32);
const hex = opaque(32, '', 'hex');
const password = `Tr0ub${'4'}dor&3x`;

const found = (sketch: Sketch) => findingsOf('leaked-credential', sketch);

describe('finds and masks', () => {
  const basic = btoa(`triage:${password}`);
  const jwt = [btoa('{"alg":"HS256"}'), btoa('{"sub":"triage-1"}'), opaque(43)].join('.');
  const body = opaque(64, 'pem');
  const pem = (word: string) => `-----${word} RSA PRIVATE KEY-----`;
  const sql = `Wint${'3'}r!sCold`;

  test.each([
    ['a bearer header in expression mode', header('Authorization', `=Bearer ${token}`), token],
    ['a bearer token joined in an expression', header('Authorization', `={{ 'Bearer ${token}' }}`), token],
    ['a literal inside an expression', header('x-api-key', `={{ "${token}" }}`), token],
    ['another scheme', header('Authorization', `DeepL-Auth-Key ${token}`), token],
    ['a Basic login', header('Authorization', `Basic ${basic}`), basic],
    ['an opaque header', header('X-Goog-Api-Key', hex), hex],
    ['a session cookie', header('Cookie', `theme=dark; sessionid=${token}`), token],
    ['a query parameter called key', listed('queryParameters', 'key', hex), hex],
    ['a key in a URL', note(`https://api.example.com/v1?q=1&key=${hex}&x=2`), hex],
    ['a password in a URL', note(`mongodb+srv://app:${password}@db.example.com/x`), password],
    ['a password in a connection string', note(`Server=db;User Id=sa;Password=${sql};`), sql],
    ['a password given to curl', note(`curl https://example.com -u admin:${password}`), password],
    ['a key in a sentence', note(`Our API key is ${token}.`), token],
    ['a key on the line after its name', note(`**API key:**\n${token}`), token],
    ['a key after an escaped line break', code(`const text = "Key\\n${openAiKey()}";`), openAiKey()],
    ['a constant', code(`const STRIPE_SECRET_KEY = "${token}";`), token],
    ['a fallback', code(`const a = $env.API_KEY || '${token}';`), token],
    ['a fallback for a variable of another name', code(`const apiKey = $env.KEY || '${token}';`), token],
    ['a fallback in a header', header('x-api-key', `={{ $env.KEY || '${token}' }}`), token],
    ['a token added to its scheme', code(`const value = 'Bearer ' + '${token}';`), token],
    ['a login that code encodes', code(`const a = 'Basic ' + btoa('bob:${password}');`), password],
    ['a list of keys', code(`const apiKeys = ['${token}'];`), token],
    ['a name with a stage', pinned({ API_KEY_PROD: token }), token],
    ['a name that ends with the service', pinned({ apiKeyOpenAI: token }), token],
    ['a token for a service', pinned({ token_telegram: token }), token],
    ['a password in German', pinned({ Passwort: password }), password],
    ['a password in Spanish', pinned({ contraseña: password }), password],
    ['a key in the path of a URL', note(`https://mainnet.infura.io/v3/${hex}`), hex],
    ['the key of an Azure function', note(`https://app.azurewebsites.net/api/sort?code=${token}`), token],
    ['an app password', pinned({ password: 'qhzk wvtp mxrd bnfj' }), 'qhzk wvtp mxrd bnfj'],
    ['a password with an accent', pinned({ password: `Grüße${2}4!x` }), 'Grüße24!x'],
    ['a cell of a table', note(`| API key | ${token} |`), token],
    ['an element', note(`<apiKey>${token}</apiKey>`), token],
    ['a name with an aside', note(`API key for billing: ${token}`), token],
    [
      'a condition on a header',
      {
        nodes: {
          If: {
            type: 'if',
            parameters: {
              conditions: {
                conditions: [{ leftValue: "={{ $json.headers['x-api-key'] }}", rightValue: token }],
              },
            },
          },
        },
      },
      token,
    ],
    [
      'an inline sub-workflow',
      {
        nodes: {
          Run: {
            type: 'executeWorkflow',
            parameters: { workflowJson: JSON.stringify(fromSketch(header('x-api-key', token)), null, 10) },
          },
        },
      },
      token,
    ],
    ['an argument', code(`headers.set('x-api-key', '${token}');`), token],
    ['a header inside JSON text', note(JSON.stringify({ name: 'x-api-key', value: token })), token],
    ['JSON inside JSON', note(JSON.stringify(JSON.stringify({ client_secret: token }))), token],
    ['a password in code', code(`login({ user: 'a', password: '${password}' });`), password],
    ['a password in pinned data', pinned({ db_password: password }), password],
    ['a JSON Web Token', pinned({ anything: jwt }), jwt],
    ['a private key', note(`${pem('BEGIN')}\n${body}\n${pem('END')}`), body],
    [
      'a Slack webhook',
      note(`https://hooks.slack.com/services/T0${'12'}A/B0${'34'}C/${opaque(24)}`),
      opaque(24),
    ],
    ['static data', { nodes: {}, rest: { staticData: { global: { accessToken: token } } } }, token],
    ['the name of a node', { nodes: { [openAiKey()]: 'gmail' } }, openAiKey()],
    ['the key of an object', pinned({ [openAiKey()]: true }), openAiKey()],
  ])('%s', (_, sketch, secret) => {
    expect(found(sketch)).toHaveLength(1);
    const output = JSON.stringify(lint(exportText(sketch)));
    for (let at = 0; at + 8 <= secret.length; at++) expect(output).not.toContain(secret.slice(at, at + 8));
  });
});

test.each([
  ['an environment variable', header('Authorization', '=Bearer {{ $env.TOKEN }}')],
  ['a placeholder', header('x-api-key', 'YOUR_API_KEY_GOES_HERE_1234')],
  ['a placeholder in brackets', header('Authorization', 'Bearer <paste-the-token-1234>')],
  ['the name of a key', header('x-api-key', 'OPENAI_PRODUCTION_KEY_2')],
  ['a crossed-out key', note(`sk-proj-${'x'.repeat(48)}`)],
  ['a shortened key', note(`api_key: ${token.slice(0, 18)}...`)],
  ['a stock password', note('postgres://user:password@localhost/db and mysql://root:mysecretpassword@db')],
  ['a Basic placeholder', header('Authorization', `Basic ${btoa('username:password')}`)],
  [
    'code that reads a key',
    code('const apiKey = process.env.SERVICE_2_KEY_V10; const password = $json.password1;'),
  ],
  ['code that compares', code("if (typeof password === 'undefined' || pass == 'attempt1') return [];")],
  ['a hash and ids', pinned({ sha256: opaque(64, '', 'hex'), documentId: token, sessionKey: token })],
  ['the address of a coin', pinned({ token_address: token, api_key_id: token })],
  ['a cursor', pinned({ nextPageToken: token, resumeToken: hex })],
  ['a link to a document', note(`https://drive.google.com/file/d/${token}/view?resourcekey=0-${opaque(22)}`)],
  ['an image', pinned({ data: `/${'AI'}za${opaque(4000)}` })],
  [
    'prose about passwords',
    note('Password: required. The secret is consistency. Pass 2nd-stage results on.'),
  ],
  [
    'a credential by id',
    { nodes: { A: { type: 'gmail', credentials: { gmailOAuth2: { id: opaque(16), name: 'API key' } } } } },
  ],
])('passes %s', (_, sketch) => {
  expect(found(sketch)).toEqual([]);
});

test('masks a secret in the frame of another rule, also when this rule is off', () => {
  const sketch = code(`await fetch('https://example.com/?api_key=${token}');`);
  const { findings } = lint(exportText(sketch), { rules: { 'leaked-credential': 'off' } });
  expect(findings.find(({ rule }) => rule === 'external-action')?.frame.text).toContain(
    `api_key=${'*'.repeat(32)}`,
  );
});

test('masks a secret that the file spells with escapes', () => {
  const escaped = token.replace(/./g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  const { findings } = lint(exportText(header('x-api-key', token)).replace(token, escaped));
  expect(findings.find(({ rule }) => rule === 'leaked-credential')?.frame.text).toMatch(/"value": "\*+…$/);
});

test('looks around the workflow of a template', () => {
  const template = {
    description: `Use ${openAiKey()}`,
    workflow: fromSketch({ nodes: { Start: 'manualTrigger' } }),
  };
  expect(lint(JSON.stringify(template)).findings).toMatchObject([{ rule: 'leaked-credential', node: null }]);
});

test.each([
  [20, 'base64'],
  [32, 'base64'],
  [32, 'hex'],
  [64, 'hex'],
] as const)('misses under 1 in 50 random keys of %i %s characters', (length, encoding) => {
  const keys = Array.from({ length: 1000 }, (_, seed) => opaque(length, `${seed}`, encoding));
  const notes = keys.map((key, at) => [
    at,
    { type: 'stickyNote', parameters: { content: `apiKey = '${key}'` } },
  ]);
  expect(found({ nodes: Object.fromEntries(notes) }).length).toBeGreaterThan(980);
});

test("reads the packed run data of the editor's executions by name, and not by what stands beside what", () => {
  const execution = (json: object) =>
    JSON.stringify({
      data: { workflowData: fromSketch({ nodes: { Start: 'manualTrigger' } }), data: stringify({ json }) },
    });
  expect(lint(execution({ variable: 'OPENAI_API_KEY', requestId: token })).findings).toEqual([]);
  const { findings } = lint(execution({ api_key: token }));
  expect(findings).toMatchObject([{ rule: 'leaked-credential' }]);
  expect(JSON.stringify(findings)).not.toContain(token.slice(0, 8));
});

test('masks an opaque value in a frame even where nothing says that it is a secret', () => {
  const { findings } = lint(exportText(code(`await fetch(sign('${token}'));`)));
  expect(findings.map(({ rule }) => rule)).not.toContain('leaked-credential');
  expect(findings[0]!.frame.text).toContain(`sign('${'*'.repeat(32)}')`);
});
