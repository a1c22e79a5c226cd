import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { ROOT } from './cli.ts';

/** TypeScript's own language server, in a folder that has a tsconfig.json. */
export async function languageServer(folder: string) {
  const server = spawn(join(ROOT, 'node_modules/.bin/tsc'), ['--lsp', '--stdio'], { cwd: folder });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.onRequest(() => null);
  connection.listen();
  const rootUri = pathToFileURL(folder).href;
  await connection.sendRequest('initialize', { processId: process.pid, rootUri, capabilities: {} });
  await connection.sendNotification('initialized', {});
  return {
    /** What is offered at each `§` of a file's text, when the file holds the text without them. */
    async completions(path: string, marked: string): Promise<string[][]> {
      const [uri, text] = [`${rootUri}/${path}`, marked.replaceAll('§', '')];
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri, languageId: 'typescript', version: 1, text },
      });
      const offered: string[][] = [];
      for (const [line, content] of marked.split('\n').entries()) {
        if (!content.includes('§')) continue;
        const position = { line, character: content.indexOf('§') };
        const list = await connection.sendRequest('textDocument/completion', {
          textDocument: { uri },
          position,
        });
        offered.push((list?.items ?? []).map(({ label }) => label.replace(/\?$/, '')).sort());
      }
      return offered;
    },
    stop() {
      connection.dispose();
      server.stdin.end();
    },
  };
}
