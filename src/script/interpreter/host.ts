// The ways out of the sandbox in which n8n runs code.
import { words } from '../../common/words.ts';
import type { Span } from '../../export/location.ts';
import type { Global } from './handles.ts';
import type { Machine } from './machine.ts';

export const REQUEST = 'makes an HTTP request';
export const BUILDS_CODE = 'runs code that it builds from text, which can do anything';
const USES_HELPERS = "uses n8n's helpers, which can make requests and write files";
const USES_PROCESS = "reaches into the host's process";
const COMPUTED_GLOBAL = 'takes a global by a computed name, which can be anything';

/** Node's own modules and those that n8n ships, where they only compute. */
const HARMLESS_MODULES =
  words(`ajv assert buffer cheerio crypto crypto-js date-fns dayjs events he js-yaml jsonwebtoken
  lodash luxon marked moment moment-timezone path punycode querystring stream string_decoder timers url util uuid xml2js
  yaml zlib zod`);

/** The parts of LangChain that hold no tool, loader or chain that makes a request. */
const HARMLESS_LANGCHAIN = /^@?langchain\/(?:core|text_?splitters?|output_parsers|prompts|schema|document$)/;

const HARMLESS_HELPERS =
  words(`assertBinaryData binaryToBuffer binaryToString constructExecutionMetaData copyInputItems
  createDeferredPromise detectBinaryEncoding getBinaryDataBuffer getBinaryMetadata getBinaryPath getBinaryStream
  normalizeItems prepareBinaryData returnJsonArray setBinaryDataBuffer`);

const HARMLESS_PROCESS = words('arch env hrtime memoryUsage nextTick platform uptime version versions');

const REQUESTERS = words('fetch XMLHttpRequest EventSource axios $http $httpRequest');
const REQUEST_HELPER = /^(?:fromURL$|httpRequest|requestWithAuthentication|requestOAuth)/;

export const GLOBAL_OBJECTS = words('globalThis global window self');
const HELPERS = words('helpers $helpers this.helpers');

/** Whether calling this sends a request. */
export function isRequester(name: string): boolean {
  const dot = name.lastIndexOf('.');
  return (
    REQUESTERS.has(name.split('.')[0]!) ||
    (HELPERS.has(name.slice(0, dot)) && /request/i.test(name.slice(dot)))
  );
}

/** `this` is handed round in ways that we lose sight of, so n8n's own methods, and cheerio's, count by their names. */
export function wayOutByMethod(method: string): string | undefined {
  if (method === 'executeWorkflow') return 'runs another workflow';
  return method === 'constructor' ? BUILDS_CODE : REQUEST_HELPER.test(method) ? REQUEST : undefined;
}

/** What merely naming a global lets code do. */
export function wayOutByName(name: string): string | undefined {
  if (REQUESTERS.has(name)) return REQUEST;
  return name === 'WebSocket' ? 'opens a network connection' : name === 'eval' ? BUILDS_CODE : undefined;
}

/** What taking a member of a global lets code do. The key is undefined where it is computed. */
export function wayOutByMember(owner: string, key: string | undefined): string | undefined {
  if (HELPERS.has(owner))
    return HARMLESS_HELPERS.has(key!) ? undefined : /request/i.test(key ?? '') ? REQUEST : USES_HELPERS;
  if (owner === 'process') return HARMLESS_PROCESS.has(key!) ? undefined : USES_PROCESS;
  if (owner === 'Function') return key === 'prototype' ? undefined : BUILDS_CODE;
  if (owner === 'require') return moduleWayOut(undefined);
  if (owner === 'this' && key === undefined) return USES_HELPERS;
  return GLOBAL_OBJECTS.has(owner) ? (key === undefined ? COMPUTED_GLOBAL : wayOutByName(key)) : undefined;
}

/** A global that goes where we cannot follow it can be used in any way. */
export function notePassedOn(machine: Machine, { name, span }: Global): void {
  noteWayOut(machine, wayOutByMember(name, undefined), span);
}

export function noteWayOut(machine: Machine, does: string | undefined, span: Span): void {
  if (does) machine.reach('other', does, span);
}

export function moduleWayOut(module: unknown): string | undefined {
  if (typeof module !== 'string') return 'loads a module by a computed name, which can be anything';
  const name = module.replace(/^node:/, '').split('/')[0]!;
  if (HARMLESS_MODULES.has(name) || HARMLESS_LANGCHAIN.test(module)) return undefined;
  return `loads the module "${module}", which can reach the network or the host`;
}

const NAMES = [
  ...REQUESTERS,
  ...GLOBAL_OBJECTS,
  ...words(
    'WebSocket eval Function require import helpers process constructor executeWorkflow getInputConnectionData fromURL',
  ),
];

/** A word that another word follows is in a comment or a text, unless that one is an operator. */
const IS_CODE = String.raw`\b(?! (?!(?:in|instanceof|of)\b)[A-Za-z])`;

const SUSPECT = new RegExp(
  String.raw`\b(?:${NAMES.join('|').replaceAll('$', '')}|httpRequest\w+|request(?:With|OAuth)\w*|this(?!\.\w))${IS_CODE}|\\u(?:00[2-7]|\{)|\\x|\$item\(`,
);

/** False for code that surely has no way out, since it names none. That saves interpreting it. */
export function mayReachOut(text: string): boolean {
  return SUSPECT.test(text);
}
