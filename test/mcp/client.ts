import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { CLI, folderWith } from '../support/cli.ts';

export const TEAM = { 'flowlatch.config.json': '{ "preset": "team" }' };
export const add = (name, type, parameters = {}) => ({ tool: 'add_node', name, type, parameters });
export const connect = (from, to) => ({ tool: 'connect_nodes', from, to });

/** The built server, started in a new folder with these files. */
export async function startServer(files: Record<string, string> = {}) {
  const cwd = folderWith(files);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd,
      env: { FLOWLATCH_TRUST: cwd },
    }),
  );
  onTestFinished(() => client.close());

  async function answer(name: string, input: object, isRefusal: boolean) {
    const { content, isError = false } = await client.callTool({ name, arguments: { ...input } });
    const { text } = (content as { text: string }[])[0]!;
    if (isError !== isRefusal) throw new Error(`${name} was ${isError ? '' : 'not '}refused: ${text}`);
    return text;
  }
  return {
    cwd,
    client,
    call: (name: string, input = {}) => answer(name, input, false),
    refused: (name: string, input = {}) => answer(name, input, true),
  };
}
