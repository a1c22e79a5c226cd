import type { Answer, Host } from '../protocol.ts';

export const globals = globalThis as Record<string, unknown>;

// Taken before any of the workflow's code can replace them.
export const { parse, stringify } = JSON;
const send = globals.$$host as (request: string) => string;
delete globals.$$host;

/** An error of n8n's own. Unlike a TypeError, it fails the expression that it happens in. */
export class ExpressionError extends Error {}

export const host = new Proxy({} as Host, {
  get:
    (_, method) =>
    (...values: unknown[]) => {
      const { value, error } = parse(send(stringify([method, ...values]))) as Answer;
      if (error) throw new ExpressionError(error.message);
      return value;
    },
});
