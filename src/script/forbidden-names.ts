/**
 * The properties that an expression may not read: n8n stops the run if it does.
 * Source: `unsafeObjectProperties` in the n8n-workflow of n8n 2.40.7.
 */
export const FORBIDDEN_NAMES: ReadonlySet<string> = new Set([
  '__defineGetter__',
  '__defineSetter__',
  '__lookupGetter__',
  '__lookupSetter__',
  '__proto__',
  '_linkedBinding',
  '_load',
  'arguments',
  'binding',
  'callee',
  'caller',
  'constructor',
  'defineProperties',
  'defineProperty',
  'dlopen',
  'execve',
  'getBuiltinModule',
  'getOwnPropertyDescriptor',
  'getOwnPropertyDescriptors',
  'getPrototypeOf',
  'loadEnvFile',
  'mainModule',
  'prepareStackTrace',
  'prototype',
  'setPrototypeOf',
]);
