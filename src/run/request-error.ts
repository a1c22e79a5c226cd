// What HTTP Request puts in an item's `error` when it goes on after a failed request.
import { isObject, type Json, type JsonObject } from '../common/json.ts';

export type Response = { body: Json; headers: JsonObject; statusCode: number };

const TOO_MANY = "Try spacing your requests out using the batching settings under 'Options'";

/** For a response with a failing status. n8n makes the error itself while it pages, and otherwise passes on that of Axios. */
export function statusError({ body, headers, statusCode: status }: Response, isPaged: boolean): JsonObject {
  const quoted = isPaged ? `"${body as string}"` : JSON.stringify(body);
  const message = status === 429 ? TOO_MANY : `${status} - ${quoted}`;
  const error = {
    message,
    isAxiosError: true,
    statusCode: status,
    error: body,
    response: { headers, status },
  };
  const code = status >= 400 && status < 500 ? 'ERR_BAD_REQUEST' : 'ERR_BAD_RESPONSE';
  return isPaged ? { ...error, name: 'Error' } : { ...error, name: 'AxiosError', code, status };
}

/** For a request that got no response. */
export function connectionError(message: string): JsonObject {
  return { message, name: 'Error', isAxiosError: true };
}

/** An expression reads the error itself, but Code gets it as JSON, in which Axios leaves most of its fields out. */
export function withErrorsAsCodeSeesThem(json: string): string {
  if (!json.includes('"isAxiosError":true')) return json;
  return JSON.stringify(JSON.parse(json), (key, value: unknown) => {
    if (key !== 'error' || !isObject(value) || value.isAxiosError !== true) return value;
    const { message, name, ...others } = value;
    const isFromPaging = 'response' in others && !('code' in others);
    if (isFromPaging) return others;
    return {
      message,
      name,
      stack: `${name as string}: ${message as string}`,
      code: others.code,
      status: others.status,
    };
  });
}
