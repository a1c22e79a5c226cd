import { startN8n } from '../../../scripts/n8n/server.ts';

export default async function setup({ provide }) {
  const { stop, ...access } = await startN8n();
  provide('n8n', access);
  return stop;
}
