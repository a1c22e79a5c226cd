import lab from '../../workflows/lab.json' with { type: 'json' };

/** A saved execution of the lab workflow in which another source got one reply from a pin and one from the model. */
export function executionData() {
  const output = (executionIndex, json, kind = 'main') => [
    { executionIndex, data: { [kind]: [[{ json }]] } },
  ];
  const model = lab.nodes.find(({ type }) => type.includes('lmChat'))!.name;
  const runData = {
    [model]: output(3, { response: { generations: [[{ text: 'Second' }]] } }, 'ai_languageModel'),
    'Manual Trigger': output(0, {}),
    'Synthetic Input': output(1, { profile: 'lab_paper', item_id: 'OLD-1', source_text: 'Text' }),
    'Model Attempt 1': output(2, { text: 'First' }),
  };
  return { resultData: { runData, pinData: { 'Model Attempt 1': [] } } };
}
