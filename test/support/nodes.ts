/** Nodes for sketches. */
export const chain = (settings = {}, parameters = {}) => ({
  type: 'chainLlm',
  parameters: { promptType: 'define', text: '={{ $json.text }}', ...parameters },
  ...settings,
});

export const editFields = (fields, parameters = {}) => ({
  type: 'set',
  parameters: {
    assignments: {
      assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: typeof value })),
    },
    ...parameters,
  },
});

export const code = (jsCode, parameters = {}) => ({ type: 'code', parameters: { jsCode, ...parameters } });

/** A condition on a number, or on a boolean if it has only a left side. */
export const condition = (leftValue, operation = 'true', rightValue) => ({
  leftValue,
  rightValue,
  operator: { type: rightValue === undefined ? 'boolean' : 'number', operation },
});

export const ifNode = (conditions, combinator = 'and') => ({
  type: 'if',
  parameters: { conditions: { combinator, conditions: [conditions].flat() } },
});

export const batches = (reset, typeVersion = 3) => ({
  type: 'splitInBatches',
  typeVersion,
  parameters: { options: { reset } },
});

export const runsWorkflow = (value, type = 'executeWorkflow') => ({
  type,
  parameters: { workflowId: { __rl: true, mode: 'id', value } },
});
