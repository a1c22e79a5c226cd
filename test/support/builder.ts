import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.ts';

/** Makes a folder a TypeScript project that has the built package. */
export function installIn(folder: string) {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/flowlatch'));
  symlinkSync(join(ROOT, 'node_modules/zod'), join(folder, 'node_modules/zod'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const compilerOptions = { strict: true, module: 'nodenext', noEmit: true, skipLibCheck: true };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['templates'] }));
}

/** Installs the built package in a folder and runs the real `tsc` on its templates. Gives the errors by file name. */
export function typeErrorsIn(folder: string) {
  installIn(folder);
  const { stdout, error } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd: folder, encoding: 'utf8' });
  if (error) throw error;
  const errors: Record<string, string> = {};
  for (const message of stdout.split(/^(?=\S)/m).filter(Boolean)) {
    const file = /^templates\/(.*?)\.ts/.exec(message)?.[1] ?? 'project';
    errors[file] = (errors[file] ?? '') + message;
  }
  return errors;
}

/** Each connection as `From:output > input:To`, with the kind if it is not `main`. */
export function routesOf({ connections }): string[] {
  return Object.entries(connections).flatMap(([from, kinds]) =>
    Object.entries(kinds).flatMap(([kind, outputs]) =>
      outputs.flatMap((targets, output) =>
        (targets ?? []).map(
          ({ node, index }) => `${from}:${output} > ${index}:${node}${kind === 'main' ? '' : ` (${kind})`}`,
        ),
      ),
    ),
  );
}

export const nodeNamed = ({ nodes }, name: string) => nodes.find((node) => node.name === name);
