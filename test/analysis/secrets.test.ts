import { describe, expect, test } from 'vitest';
import { maskFor, maskOf, maskOpaque } from '../../src/analysis/secrets/mask.ts';
import { masked } from '../../src/analysis/secrets/masked.ts';
import { secretsInJson } from '../../src/analysis/secrets/secrets.ts';
import { readExport } from '../../src/export/read.ts';
import { lint } from '../../src/lint/lint.ts';
import { builtInTypes } from '../../src/nodes/catalog/catalog.ts';
import { fromSketch, type Sketch } from '../../src/nodes/sketch.ts';
import { exportText, findingsOf } from '../support/lint.ts';
import { code, field, header, note, opaque, openAiKey, pinned, python } from '../support/secrets.ts';

const token = opaque(32);
const hex = opaque(32, '', 'hex');
const password = `Tr0ub${'4'}dor&3x`;

const found = (sketch: Sketch) => findingsOf('leaked-credential', sketch);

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

    'password',
    'yourpassword',
    'YourPassword123',
    'Gmail app password',
    'my-secret',
    'apiKey',
    'DB_PASSWORD',

    'Replace123',
    'Enter it here',
    'set in credentials',
    'Password must be 8 characters',
    '${SECRET}',
    '请输入密码',

    '={{ $json.password }}',
    "={{ $('Config 2').item.json['pass1word'] }}",
    'Bearer ',
    'string',
    'tu_contraseña',
  ])('holds the placeholder "%s"', (value) => {
    for (const name of ['password', 'api_key']) expect(valuesIn(field(name, value)), name).toEqual([]);
  });

  test.each([
    'postman-token',
    'media_key',
    'Idempotency-Key',
    'X-Idempotency-Key',
    'next_page_token',
    'pageToken',
    'ClientRequestToken',
    'x-csrf-token',
    'sec-websocket-key',
    'public_key',
    'password_hash',
    'token_id',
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
  "new SignJWT(claims).sign(new TextEncoder().encode('@'))",
  "Buffer.from('bob:@').toString('base64')",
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
  ['Password: §', weak],
  ['The password for the dashboard is §', 'Xk9!mQ2v'],
  ['bob@example.com\n§', 'Xk9!mQ2v'],
  ['App password: §', 'qhzk WVTP 81xd bnfj'],
  ["os.getenv('DB_PASSWORD', '§')", weak],
  ["CREATE USER bob WITH PASSWORD '§';", weak],
  ["const key = Buffer.from('§', 'hex');", hex],
  ['The secret is §', 'hunter22'],
  ['**API key**\n§', `${token.slice(0, 12)}/${token.slice(12, 24)}+${token.slice(24)}`],
  ['auth: `§`', `+${token}`],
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
  'Login: Google / OAuth2',
  'Password: 16-character app password',
  "errors.password = 'Too short';",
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

describe('a key that is written as several strings', () => {
  const key = openAiKey();
  const parts = [key.slice(0, 3), key.slice(3, 24), key.slice(24)];
  const halves = [token.slice(0, 16), token.slice(16)];
  const quoted = (strings, joint) => strings.map((one) => `'${one}'`).join(joint);

  test.each([
    ['added on one line', code(`const k = ${quoted(parts, ' + ')};`), parts.slice(1)],
    ['added over lines', code(`const k =\n  ${quoted(parts, ' +\n  ')};`), parts.slice(1)],
    ['side by side in Python', python(`k = (\n  ${quoted(parts, '\n  ')}\n)`), parts.slice(1)],
    ['in an expression', field('note', `={{ ${quoted(parts, '+')} }}`), parts.slice(1)],
    ['under a name', code(`const apiKey = ${quoted(halves, ' + ')};`), halves],
  ])('is one finding, and no part is shown: %s', (_, sketch, secrets) => {
    expect(found(sketch)).toHaveLength(1);
    const mask = maskFor(readExport(exportText(sketch)));
    for (const secret of secrets) expect(mask(secret)).toBe('*'.repeat(secret.length));
  });

  test('is not made of words that are added together', () => {
    expect(
      found(code(`const id = 'order-' + '${opaque(20)}';\nconst url = 'https://' + 'example.com';`)),
    ).toEqual([]);
  });
});

describe("under a node's credentials", () => {
  const using = (credentials) => ({ nodes: { Model: { type: 'lmChatOpenAi', credentials } } });

  test.each([
    [{ openAiApi: { apiKey: token } }, token],
    [{ openAiApi: { id: '1', name: 'Team', data: { apiKey: token } } }, token],
    [{ httpBasicAuth: { user: 'desk', password } }, password],
  ])('a key that is written in place of a name is found', (credentials, secret) => {
    expect(valuesIn(using(credentials))).toEqual([secret]);
  });

  test.each([{ openAiApi: { id: opaque(16), name: `Key ${opaque(20)}` } }, { openAiApi: 'Team_2024_x9Kq' }])(
    'an id or a name is no secret',
    (credentials) => expect(valuesIn(using(credentials))).toEqual([]),
  );
});
