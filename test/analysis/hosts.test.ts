import { expect, test } from 'vitest';
import { certainHosts, destinationsOf, hostOf } from '../../src/analysis/hosts.ts';
import { nodeOf } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

test.each([
  ['https://api.example.com', 'api.example.com'],
  [' HTTPS://API.Example.com:443/items ', 'api.example.com'],
  ['http://api.example.com:8080?a=b', 'api.example.com:8080'],
  ['=https://api.example.com/{{ $json.id }}', 'api.example.com'],
  ['https://api.example.com/{placeholder}', 'api.example.com'],
  ['https://other.example#@api.example.com', 'other.example'],
  ['https://\u0430pi.example.com', 'xn--pi-6kc.example.com'],
])('%s reaches %s', (address, host) => {
  expect(hostOf(address)).toBe(host);
});

test.each([
  '={{ $json.url }}',
  '=https://api.example.com{{ $json.path }}',
  '=https://api.example.com:{{ $json.port }}/',
  '=https://{{ $json.team }}.example.com/',
  'https://api.example.com{placeholder}',
  'https://api.example.com@other.example/',
  'https://api.example.com\\@other.example/',
  'https://api.example.com\t.other.example/',
  'https://api.example.com%2eother.example/',
  'https://api.example.com:port/',
  'api.example.com/items',
  '',
])('the host of %j is not certain', (address) => {
  expect(hostOf(address)).toBeUndefined();
});

const url = 'https://api.example.com/items';

test.each([
  ['httpRequest', { url }],
  ['httpRequestTool', { url }],
  ['toolHttpRequest', { url }],
  ['graphql', { endpoint: url }],
  ['mcpClientTool', { endpointUrl: url, sseEndpoint: 'https://left-over.example' }],
])('%s reaches the host in its settings', (type, parameters) => {
  expect(certainHosts(nodeOf({ type, parameters }))).toEqual(['api.example.com']);
});

test('a proxy is a host too, and a next page can be anywhere', () => {
  const request = (options) => nodeOf({ type: 'httpRequest', parameters: { url, options } });
  const pagination = { pagination: { nextURL: '={{ $response.body.next }}' } };
  expect(certainHosts(request({ proxy: 'http://proxy.example' }))).toEqual([
    'api.example.com',
    'proxy.example',
  ]);
  expect(certainHosts(request({ pagination }))).toBeUndefined();
});

test("a model's base URL is a destination, but not all that the node can reach", () => {
  const model = nodeOf({ type: 'lmChatOpenAi', parameters: { options: { baseURL: url } } });
  expect(destinationsOf(model).map(({ host }) => host)).toEqual(['api.example.com']);
  expect(certainHosts(model)).toBeUndefined();
});

test('a host that holds a secret is not named', () => {
  expect(hostOf(`https://${openAiKey()}.example.com/`)).toBeUndefined();
});
