// The nodes that the rules' examples share.
import type { JsonObject } from '../common/json.ts';

/** A webhook whose text goes to a model. `ASKING` connects them. */
export const asked = {
  Start: { type: 'webhook', parameters: { httpMethod: 'POST' } },
  Model: 'lmChatOpenAi',
  Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Classify: {{ $json.body.text }}' } },
};

export const ASKING = ['Model > Ask', 'Start > Ask'];

type Node = JsonObject & { type: string };

export const code = (jsCode: string): Node => ({ type: 'code', parameters: { jsCode } });

/** An Edit Fields node with one field. */
export const settingField = (name: string, value: string): Node => ({
  type: 'set',
  parameters: { assignments: { assignments: [{ name, type: 'string', value }] } },
});

export const save = (category: string): Node => ({
  type: 'dataTable',
  parameters: {
    dataTableId: { mode: 'name', value: 'Orders' },
    columns: { mappingMode: 'defineBelow', value: { category } },
  },
});

export const validator = code(`const valid = ['delivery', 'billing'].includes($json.text);
return { category: $json.text, valid };`);

export const ifTrue = (leftValue: string): Node => ({
  type: 'if',
  parameters: {
    conditions: { conditions: [{ leftValue, operator: { type: 'boolean', operation: 'true' } }] },
  },
});
