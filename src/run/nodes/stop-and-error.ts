import { valueAt, type Json } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { asText, setting } from '../settings.ts';
import type { Execute, Executors } from '../state.ts';
import { asInN8n, NodeError } from '../stops.ts';

const stopAndError: Execute = (turn) => {
  if (setting(turn, 'errorType') === 'errorMessage')
    throw new NodeError(asText(setting(turn, 'errorMessage')));
  const text = asText(setting(turn, 'errorObject'));
  const error = asInN8n(() => JSON.parse(text) as Json);
  const message = ['message', 'description', 'error']
    .map((key) => valueAt(error, [key]))
    .find((value) => typeof value === 'string' && value !== '');
  throw new NodeError(asText(message ?? `Error: ${JSON.stringify(error)}`));
};

export default { [`${BASE}stopAndError`]: stopAndError } satisfies Executors;
