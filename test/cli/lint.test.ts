import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { flowlatch, folderWith, ROOT } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const after = (node, name = 'Call') =>
  exportText({ nodes: { Start: 'manualTrigger', [name]: node }, routes: [`Start > ${name}`] });
const request = (url = 'https://api.example.com/', name?) =>
  after({ type: 'httpRequest', parameters: { url } }, name);
const clean = after('noOp');
const config = (settings) => ({ 'flowlatch.config.json': JSON.stringify(settings) });
const lintIn = (files, ...args) => flowlatch(['lint', ...args], { cwd: folderWith(files) });
const rulesIn = (files) =>
  JSON.parse(lintIn(files, 'a.json', '--format', 'json').stdout).files[0].findings.map(({ rule }) => rule);
const ENCODINGS = Object.entries({
  'UTF-8': (text) => Buffer.from(text),
  'a mark and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'UTF-16LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
});

test.each([
  [{ 'a.json': clean, 'package.json': '{}' }, 0, 'Skipped 1'],
  [{ 'in/a.json': request() }, 1, '1 error'],
  [{ 'a.json': '{"nodes": [', 'b.json': request() }, 2, '1 error. 1 file could not be read'],
  [{}, 2, 'No workflow was checked'],
])('exit code of folder %#', (files, code, summary) => {
  expect(lintIn(files, '.')).toMatchObject({ code, stderr: expect.stringContaining(summary) });
});

test('a named file must be a workflow, except for a hook', () => {
  expect(lintIn({ 'a.json': '{}' }, 'a.json').code).toBe(2);
  expect(lintIn({ 'a.json': '{}' }, 'a.json', '--skip-other-json').code).toBe(0);
});

test.each(ENCODINGS)('reads and repairs %s, and keeps every other byte', (_, encode) => {
  const text = after({ type: 'stopAndError', parameters: { errorMessage: '={{ $json.a }} é/' } }).replace(
    'é/',
    'é\\/',
  );
  const input = encode(text.replace('={{', '{{'));
  const cwd = folderWith({ 'a.json': input });
  expect(flowlatch(['lint', '-'], { cwd, input }).stdout).toContain('expression-not-enabled');
  expect(flowlatch(['lint', '.', '--fix'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Repaired expression-not-enabled at ".+" in a.json\n/),
  });
  expect(readFileSync(join(cwd, 'a.json'))).toEqual(encode(text));
});

test.each([
  [{ presets: 'team' }, 'unknown key, "presets"'],
  [{ rules: { 'model-lop': 'off' } }, 'unknown key, "model-lop"'],
  [{ ignore: [{ rule: 'model-loop', files: ['a'] }] }, 'needs "reason"'],
  [{ allow: { hosts: ['https://a.example'] } }, 'a host with no scheme'],
  [{ version: 2 }, 'newer flowlatch'],
])('refuses the config %j', (settings, cause) => {
  expect(lintIn(config(settings), '.')).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test.each([
  [{ allow: { hosts: ['*.example.com'] } }, 0],
  [{ allow: { hosts: ['*.ample.com', 'example.com'] } }, 1],
  [{ allow: { nodeTypes: ['n8n-nodes-base.httpRequest'] } }, 0],
  [{ overrides: [{ files: ['in'], preset: 'team' }] }, 0],
  [{ overrides: [{ files: ['other/**'], preset: 'team' }] }, 1],
  [{ ignore: [{ rule: 'external-action', files: ['in/*'], node: 'Call', reason: 'Ours.' }] }, 0],
])('under %j a request exits %i', (settings, code) => {
  expect(lintIn({ ...config(settings), 'in/a.json': request() }, 'in').code).toBe(code);
});

test('a downloaded config is not used, and a dead ignore is reported', () => {
  const ignore = [{ rule: 'model-loop', files: ['in'], reason: 'Old.' }];
  const files = {
    ...config({ ignore }),
    'in/flowlatch.config.json': '{"preset":"team"}',
    'in/a.json': request(),
  };
  const { code, stderr } = lintIn(files, 'in');
  expect(code).toBe(1);
  expect(stderr).toMatch(/was not used[^]*no longer matches/);
});

const SLACK = 'n8n-nodes-base.slack';

test.each([
  ['slack', {}, 0],
  ['slack', { operation: 'delete' }, 1],
  ['slack', { resource: 'channel' }, 1],
  ['slackTool', {}, 1],
  ['discord', { resource: 'message' }, 1],
])('with one operation allowed, %s %j gets %i findings', (type, parameters, amount) => {
  const files = {
    ...config({ allow: { operations: { [SLACK]: ['message: post'] } } }),
    'a.json': after({ type, parameters }),
  };
  expect(rulesIn(files).filter((rule) => rule === 'external-action')).toHaveLength(amount);
});

const COMMUNITY = 'n8n-nodes-x.x';
const DESCRIPTION = {
  name: COMMUNITY,
  displayName: 'X',
  version: 1,
  group: [],
  inputs: ['main'],
  outputs: ['main'],
  properties: [{ name: 'operation', type: 'options', default: 'get', options: [{ value: 'get' }] }],
};
const described = (parameters, allow?, descriptions: unknown = [DESCRIPTION]) => ({
  ...config({ nodeDescriptions: ['n.json'], allow }),
  'n.json': JSON.stringify(descriptions),
  'a.json': after({ type: COMMUNITY, parameters }),
});

test.each([
  [{}, undefined, ['external-action']],
  [{}, { nodeTypes: [COMMUNITY] }, []],
  [{}, { operations: { [COMMUNITY]: ['get'] } }, []],
  [{}, { operations: { [COMMUNITY]: ['put'] } }, ['external-action']],
  [{ operation: 'put' }, { nodeTypes: [COMMUNITY] }, ['invalid-parameter']],
])('a described community node with %j, allowing %j, gets %j', (parameters, allow, rules) => {
  expect(rulesIn(described(parameters, allow))).toEqual(rules);
});

test('a description cannot make a community node harmless by calling it a trigger', () => {
  expect(rulesIn(described({}, undefined, [{ ...DESCRIPTION, group: ['trigger'] }]))).toContain(
    'external-action',
  );
});

test.each([
  [{}, 'not a list'],
  [[{ name: 'x' }], 'entry 1 has no "name"'],
  [[{ name: COMMUNITY }], 'no "version"'],
  [[{ name: COMMUNITY, version: 1 }], 'incomplete'],
])('refuses the descriptions %j', (descriptions, cause) => {
  expect(lintIn(described({}, undefined, descriptions), 'a.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

// Teams commit these files, so they are never to be written again: a new format gets a folder of its own.
test('a config and a baseline of version 1 still open, and still cover their findings', () => {
  const { code, stdout } = flowlatch(['lint', 'workflows', '--format', 'json'], {
    cwd: join(ROOT, 'test/fixtures/version-1'),
  });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    totals: { workflows: 2, ignored: 1, baselined: 2 },
    notices: [],
  });
});

test('a baseline survives a new layout, but not a new key', () => {
  const leaking = (seed) => request(`https://api.example.com/?key=${openAiKey(seed)}`);
  const cwd = folderWith({ 'a.json': leaking('old') });
  expect(flowlatch(['lint', '.', '--write-baseline'], { cwd }).code).toBe(0);
  writeFileSync(join(cwd, 'a.json'), JSON.stringify(JSON.parse(leaking('old'))));
  expect(flowlatch(['lint', '.'], { cwd }).code).toBe(0);
  writeFileSync(join(cwd, 'a.json'), leaking('new'));
  expect(flowlatch(['lint', '.'], { cwd }).code).toBe(1);
});

test.each([
  [{ url: 'https://api.example.com/', method: 'DELETE' }, 1],
  [{ url: 'https://crm.example.org/' }, 1],
  [{ options: {}, url: 'https://api.example.com/' }, 0],
])('a request in the baseline that becomes %j exits %i', (parameters, code) => {
  const cwd = folderWith({ 'a.json': request() });
  flowlatch(['lint', '.', '--write-baseline'], { cwd });
  writeFileSync(join(cwd, 'a.json'), after({ type: 'httpRequest', parameters }));
  expect(flowlatch(['lint', '.'], { cwd }).code).toBe(code);
});

const awkward = { 'a b,c.json': request(undefined, '<b&\n::stop'), 'cut.json': '{"nodes": [' };

test('SARIF fits its schema', () => {
  const {
    id: _id,
    $schema: _draft,
    ...schema
  } = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const log = JSON.parse(lintIn(awkward, '.', '--format', 'sarif').stdout);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('a%20b%2Cc.json');
  expect(log.runs[0].invocations[0].executionSuccessful).toBe(true);
  expect(log.runs[0].results.at(-1)).toMatchObject({ ruleId: 'unreadable-file', level: 'error' });
});

test('SARIF doubles braces, and its fingerprints survive a new layout', () => {
  const text = request(undefined, 'Call {0}');
  const resultsOf = (content) =>
    JSON.parse(lintIn({ 'a.json': content }, '.', '--format', 'sarif').stdout).runs[0].results;
  const [result] = resultsOf(text);
  expect(result.message.text).toContain('"Call {{0}}"');
  expect(result.partialFingerprints).toEqual({
    primaryLocationLineHash: expect.stringMatching(/^[\da-f]{16}:1$/),
  });
  expect(resultsOf(JSON.stringify(JSON.parse(text)))[0].partialFingerprints).toEqual(
    result.partialFingerprints,
  );
});

test('names stay text in annotations and JUnit', () => {
  expect(lintIn(awkward, '.', '--format', 'github').stdout).toMatch(
    /^::error file=a b%2Cc.json,.*\n::notice file=a b%2Cc.json,title=Verdict::Do not import.*\n::error file=cut.json.*\n$/,
  );
  const { stdout } = lintIn(awkward, '.', '--format', 'junit');
  expect(stdout).toContain('failures="1"');
  expect(stdout).not.toContain('<b&');
});
