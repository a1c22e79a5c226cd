import { chatModel, manual, workflow } from 'flowlatch';
import { expect, test } from 'vitest';

test.each([
  chatModel('OpenAi', 'gpt-4.1-mini', { options: { responseFormat: 'json_object' } }),
  chatModel('Ollama', 'llama3.2', { options: { format: 'json' } }),
  chatModel('Anthropic', 'claude-sonnet-4-5', { options: { thinkingMode: 'manual' } }),
  chatModel('MistralCloud', 'magistral-medium-latest'),
])('the parsed reply of $name is read as text only where n8n puts it there', (model) => {
  const reading = (version?) => () =>
    workflow(
      'W',
      manual()
        .llm('Ask', { model, prompt: 'Hi', version })
        .set('Read', (item) => ({ raw: item.text })),
    );
  expect(reading()).toThrow('JSON mode');
  expect(reading(1.5)).not.toThrow();
});
