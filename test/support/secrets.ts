import { createHash } from 'node:crypto';
import { code as codeNode, python as pythonNode } from './nodes.ts';

/** Random-looking letters and digits, made at run time so that the repository holds no key-shaped string. */
export function opaque(length: number, seed = '', encoding: 'base64' | 'hex' = 'base64') {
  const noise = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest(encoding);
  return noise.replace(/\W/g, '').slice(0, length);
}

export const openAiKey = (seed = '') => ['sk', 'proj', opaque(48, seed)].join('-');

// Sketches of the places where people leave secrets.
export const note = (content: string) => ({
  nodes: { Note: { type: 'stickyNote', parameters: { content } } },
});
export const code = (jsCode: string) => ({ nodes: { Code: codeNode(jsCode) } });
export const listed = (list: string, name: string, value: string) => ({
  nodes: { Fetch: { type: 'httpRequest', parameters: { [list]: { parameters: [{ name, value }] } } } },
});
export const header = (name: string, value: string) => listed('headerParameters', name, value);
export const pinned = (json: object) => ({
  nodes: { Start: 'manualTrigger' },
  rest: { pinData: { Start: [{ json: { ...json } }] } },
});

export const field = (name: string, value: string | number) => ({
  nodes: { Config: { type: 'set', parameters: { assignments: { assignments: [{ name, value }] } } } },
});
export const python = (pythonCode: string) => ({ nodes: { Code: pythonNode(pythonCode) } });
