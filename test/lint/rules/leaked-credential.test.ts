import { stringify } from 'flatted';
import { describe, expect, test } from 'vitest';
import { maskOf, maskOpaque } from '../../../src/analysis/secrets/mask.ts';
import { masked } from '../../../src/analysis/secrets/masked.ts';
import { secretsInJson } from '../../../src/analysis/secrets/secrets.ts';
import { lint } from '../../../src/lint/lint.ts';
import { builtInTypes } from '../../../src/nodes/catalog/catalog.ts';
import { fromSketch, type Sketch } from '../../../src/nodes/sketch.ts';
import { exportText, findingsOf } from '../../support/lint.ts';
import { opaque, openAiKey } from '../../support/secrets.ts';

const token = opaque(32);
const hex = opaque(32, '', 'hex');
const password = `Tr0ub${'4'}dor&3x`;

const note = (content: string) => ({ nodes: { Note: { type: 'stickyNote', parameters: { content } } } });
const code = (jsCode: string) => ({ nodes: { Code: { type: 'code', parameters: { jsCode } } } });
const listed = (list: string, name: string, value: string) => ({
  nodes: { Fetch: { type: 'httpRequest', parameters: { [list]: { parameters: [{ name, value }] } } } },
});
const header = (name: string, value: string) => listed('headerParameters', name, value);
const pinned = (json: object) => ({
  nodes: { Start: 'manualTrigger' },
  rest: { pinData: { Start: [{ json: { ...json } }] } },
});

const field = (name: string, value: string | number) => ({
  nodes: { Config: { type: 'set', parameters: { assignments: { assignments: [{ name, value }] } } } },
});
const python = (pythonCode: string) => ({
  nodes: { Code: { type: 'code', parameters: { language: 'pythonNative', pythonCode } } },
});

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

/** The secrets in a sketch, after checking that each is a finding and that none is printed. */
function valuesIn(sketch: Sketch) {
  const values = secretsInJson(fromSketch(sketch)).map(({ value }) => value);
  expect(found(sketch)).toHaveLength(values.length);
  const output = JSON.stringify(lint(exportText(sketch)));
  for (const value of values) expect(output).not.toContain(value);
  return values;
}

const short = `q7${opaque(8)}4z`;
const weak = 'sunshine';

describe('a named field', () => {
  const passwords = [
    'admin',
    'hunter2',
    '123456',
    weak,
    'Summer2024!',
    'P@ssw0rd',
    'My$hop-Adm1n',
    'password123',
  ];
  test.each([...passwords, 'green tractor sings 12', 'blue horse', 'MySecretPass9!', 'iloveyou'])(
    'holds the password %s',
    (value) => {
      for (const name of ['password', 'SMTP_PASS', 'dbPwd', 'Client Secret', 'passphrase'])
        expect(valuesIn(field(name, value)), name).toEqual([value]);
      expect(valuesIn(field('password', `={{ $env.DB || '${value}' }}`))).toEqual([value]);
      expect(valuesIn(code(`const dbPassword = "${value}";`))).toEqual([value]);
    },
  );

  test.each(['X-API-Key', 'apikey', 'access_token', 'X-Shop-Token', 'signingKey', 'key', 'Authorization'])(
    'called %s holds a short key',
    (name) => {
      for (const value of [short, 'letmein', 'acme-prod-2024'])
        expect(valuesIn(header(name, value))).toEqual([value]);
    },
  );

  test.each(['weather_api', 'token', 'key', 'apiKeyAcme', 'acme_key'])(
    'called %s holds a random value',
    (name) => {
      expect(valuesIn(field(name, hex))).toEqual([hex]);
      expect(valuesIn(field(name, 'USDT'))).toEqual([]);
    },
  );

  test.each([
    ...[
      '',
      ' ',
      'changeme',
      'CHANGE_ME',
      '<password>',
      '[key]',
      '********',
      'xxxxxxxx',
      'TODO',
      'N/A',
      'none',
    ],
    ...[
      'password',
      'yourpassword',
      'YourPassword123',
      'Gmail app password',
      'my-secret',
      'apiKey',
      'DB_PASSWORD',
    ],
    ...[
      'Replace123',
      'Enter it here',
      'set in credentials',
      'Password must be 8 characters',
      '${SECRET}',
      '请输入密码',
    ],
    ...[
      '={{ $json.password }}',
      "={{ $('Config 2').item.json['pass1word'] }}",
      'Bearer ',
      'string',
      'tu_contraseña',
    ],
  ])('holds the placeholder "%s"', (value) => {
    for (const name of ['password', 'api_key']) expect(valuesIn(field(name, value)), name).toEqual([]);
  });

  test.each([
    ...['postman-token', 'media_key', 'Idempotency-Key', 'X-Idempotency-Key', 'next_page_token', 'pageToken'],
    ...['ClientRequestToken', 'x-csrf-token', 'sec-websocket-key', 'public_key', 'password_hash', 'token_id'],
  ])('called %s holds an identifier', (name) => {
    expect(valuesIn(header(name, token))).toEqual([]);
    expect(valuesIn(pinned({ [name]: hex }))).toEqual([]);
    expect(valuesIn(note(`https://example.com/?${name}=${token}`))).toEqual([]);
  });

  test('holds a number', () => {
    expect(valuesIn(field('password', 90817263))).toEqual(['90817263']);
    expect(masked({ pin: 90817263, count: 3 }, maskOf(['90817263']))).toEqual({ pin: '********', count: 3 });
  });

  test('is one that the catalog marks as a password', () => {
    const node = (type: string, parameters: Record<string, string>) => ({
      nodes: { A: { type, parameters } },
    });
    expect(found(node('jwt', { token: weak }))).toHaveLength(1);
    expect(found(node('crypto', { action: 'hmac', secret: weak }))).toHaveLength(1);
    expect(found(node('noOp', { token: weak }))).toEqual([]);
    expect(found(node('databricks', { pageToken: token }))).toEqual([]);
  });
});

test.each([
  "crypto.createHmac('sha256', '@').update(body)",
  "crypto.createHmac('sha256', Buffer.from('@', 'utf8'))",
  "const k = '@';\ncrypto.createHmac('sha256', k)",
  "crypto.createHmac('sha256', $env.K || '@')",
  "jwt.sign({ sub: f(1, 2), roles: ['a,b'] }, '@', { expiresIn: '1h' })",
  "require('jsonwebtoken').verify($json.jwt, `@`)",
  "crypto.createCipheriv('aes-256-cbc', '@', iv)",
  "crypto.createDecipheriv('aes-256-cbc', '@', iv)",
  "CryptoJS.HmacSHA256(text, '@')",
  "CryptoJS.AES.encrypt(text, CryptoJS.enc.Utf8.parse('@'))",
  "await crypto.subtle.importKey('raw', new TextEncoder().encode('@'), how)",
  "crypto.scryptSync('@', 'salt', 32)",
  "if ($json.body.password !== '@') return [];",
  "const headers = { 'x-api-key': '@' };",
])('finds the key in the JavaScript %s', (script) => {
  for (const key of [token, weak]) expect(valuesIn(code(script.replace('@', key)))).toEqual([key]);
});

test.each([
  "hmac.new(b'@', body, hashlib.sha256)",
  "hmac.new(key='@'.encode(), msg=body)",
  "k = '@'\nhmac.new(k.encode(), body)",
  "jwt.encode({'a': 1, 'b': 2}, '@', algorithm='HS256')",
  "Fernet(b'@')",
  "AES.new(b'@', AES.MODE_GCM)",
  "requests.get(url, auth=('bob', '@'))",
  "server.login('bob', '@')",
  "connect(user='bob', password='@')",
  "api_key: str = '@'",
])('finds the key in the Python %s', (script) => {
  for (const key of [token, weak]) expect(valuesIn(python(script.replace('@', key)))).toEqual([key]);
});

test.each([
  ['Login: bob@example.com / §', password],
  ['**Login:** admin / §', 'hunter22'],
  ['Staging credentials: admin:§', 'hunter22'],
  ['Log in with admin and §.', 'hunter22'],
  ['Shop: bob@example.com | §', 'hunter22'],
  ['User: bob\nPassword: §', weak],
  ['- **Username:** bob\n- **Password:** §\n', 'green tractor sings'],
  ['Password: §', password],
  ['The password is §.', 'hunter22'],
  ['pw: §', 'hunter22'],
  ['Password: `§`', weak],
  ['| Password | § |', 'hunter22'],
  ['DB_PASSWORD=§', weak],
  ['Server=db;Uid=sa;Pwd=§;', weak],
  ['<password>§</password>', weak],
  ['redis://:§@cache:6379', weak],
  ['amqp://bob:§@queue', weak],
  ['curl -u bob:§ https://example.com', weak],
  ['curl https://example.com -u §:', token],
  ['curl -H "X-Api-Key: §" https://example.com', short],
  ['curl -H "Authorization: Bearer §" https://example.com', short],
  ["curl -H 'Cookie: a=1; session=§' https://example.com", token],
  ['sshpass -p § ssh host', weak],
  ['mysql -u root -p§ shop', weak],
  ['Authorization: Basic §', btoa(`bob:${weak}`)],
  ['git clone https://§@example.com/a.git', token],
  ['https://example.com/v1?apikey=§&q=1', short],
  ['https://example.com/trigger/with/key/§', token],
  ['https://example.com/token/§/items', token],
  ['https://hook.eu2.make.com/§', hex],
  ['{ "apiKeys": { "§": "bob" } }', token],
])('finds the secret in the text %j', (text, secret) => {
  expect(valuesIn(note(text.replace('§', () => secret)))).toEqual([secret]);
});

test.each([
  "console.log('Password: ' + password + ' for ' + user);",
  "const kind = isOld ? 'password' : 'oauth';",
  "const fields = ['username', 'password', 'email'];",
  "crypto.createHmac('sha256', $env.SECRET).update('body').digest('hex');",
  "const secret = $json['hook']; crypto.createHmac('sha256', secret);",
  "jwt.sign({ a: 'b' }, 'your-256-bit-secret');",
  'login({ username: username, password: password2 });',
  'User: bob\nPassword: ask the team for it',
  'Login: Google / Microsoft',
  'Contact: bob@example.com / alice2@example.com',
  'git clone git@example.com:team/repo2.git',
  'Auth: OAuth2. API key: required. Max tokens: 4096. Pass: 1st',
])('finds nothing in %j', (text) => {
  expect(valuesIn(note(text))).toEqual([]);
});

test('finds a key that is used as a JSON key', () => {
  const columns = { nodes: { Save: { type: 'dataTable', parameters: { columns: { [openAiKey()]: 'x' } } } } };
  expect(valuesIn(columns)).toEqual([openAiKey()]);
  expect(valuesIn(pinned({ apiKeys: { [token]: 'bob' } }))).toEqual([token]);
});

test('never masks a node type', () => {
  const mask = maskOf(['postgres', 'information1']);
  const types = builtInTypes().flatMap((type) => [type, `${type}Tool`]);
  expect(types.filter((type) => maskOpaque(mask(type)) !== type)).toEqual([]);
  expect(mask('postgres, not postgresql')).toBe('********, not postgresql');
});
