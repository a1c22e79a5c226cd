import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowlatchAsync, folderWith, ROOT } from '../support/cli.ts';
import { fakeN8n } from './fake-n8n.ts';
import type { Version } from './versions.ts';

export const lab = readFileSync(join(ROOT, 'workflows/lab.json'), 'utf8');

export function labWith(change): string {
  const json = JSON.parse(lab);
  change(json);
  return JSON.stringify(json);
}

/** A fake n8n, and a folder with `lab.json` and these files. */
export async function setUp(files: Record<string, string> = {}, version?: Version) {
  const n8n = await fakeN8n(version);
  const cwd = folderWith({ 'lab.json': lab, ...files });
  const push = (args = ['lab.json'], env = {}, from = cwd) =>
    flowlatchAsync(['push', ...args], { cwd: from, env: { N8N_URL: n8n.url, N8N_API_KEY: n8n.key, ...env } });
  const node = (name: string) => n8n.workflows[0]!.nodes.find((one) => one.name === name)!;
  const save = (text: string) => writeFileSync(join(cwd, 'lab.json'), text);
  return { n8n, cwd, push, node, save };
}

export const table = (id: string, name: string, columns = {}, projectId = 'mine') => ({
  id,
  name,
  projectId,
  columns: Object.entries<string>(columns).map(([name, type]) => ({ name, type })),
});
