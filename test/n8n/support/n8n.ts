import { afterAll, inject } from 'vitest';
import { N8n } from '../../../scripts/n8n/client.ts';

/** The suite's n8n, for one test file: `const n8n = await useN8n()` at its top. */
export async function useN8n() {
  const n8n = await N8n.connect(inject('n8n'));
  afterAll(() => n8n.close());
  return n8n;
}
