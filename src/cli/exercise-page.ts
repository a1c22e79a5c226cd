// Makes the page for an exercise. n8n's package may not be bundled into ours, so its modules come from the installed copy.
import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules, createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { shippedRubric } from '../grade/rubric/shipped.ts';
import { exercisePageHtml } from '../page/shell.ts';
import { FILES, requireInN8n } from '../run/installed.ts';
import { ENTRIES } from '../run/n8n-logic.ts';
import { inlineScript } from './inline-script.ts';
import { rubricIn } from './rubric-file.ts';

/** n8n's modules require these for what no run asks of them, and they need Node. */
const LEFT_OUT = new Set(['form-data', 'xml2js']);
/** They stand in for Node's hashes. */
const HASHES = ['jssha', 'md5'];

export async function exercisePage(file: string | true): Promise<string> {
  const rubric = file === true ? shippedRubric() : await rubricIn(file);
  const { paths, modules } = modulesFrom([...ENTRIES, ...HASHES]);
  const installed = Object.entries(FILES).map(([name, pathOf]) => [name, pathOf()] as const);
  const files = Object.fromEntries(installed.map(([name, path]) => [name, readFileSync(path, 'base64')]));
  // As text, since a key such as __proto__ means something else in a literal.
  const data = JSON.stringify(JSON.stringify({ rubric, files, builtins: builtinModules }));
  const given = `const FLOWLATCH = { ...JSON.parse(${data}), modules: [${modules.join()}] };\n`;

  // The build puts these beside the bundle that this code is in.
  const built = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');
  const licences = [
    built('exercise-licences.txt'),
    ...licencesOf([...paths, ...installed.map(([, path]) => path)]),
  ];
  const script = { ...inlineScript(given + built('exercise.js')), hasWasm: true };
  return exercisePageHtml(rubric.title, script, manifest.version, licences.join('\n\n---\n\n'));
}

/** The entries and all that they require, each as the source of a `Module`. */
function modulesFrom(entries: readonly string[]): { paths: string[]; modules: string[] } {
  const paths: string[] = [];
  const needsOf = (names: readonly string[], from: NodeJS.Require): string => {
    const kept = names.filter((name) => !isBuiltin(name) && !LEFT_OUT.has(name));
    const places = kept.map((name) => {
      const path = from.resolve(name);
      return [name, paths.indexOf(path) + 1 || paths.push(path)];
    });
    return JSON.stringify(Object.fromEntries(places));
  };
  const modules = [`{ needs: ${needsOf(entries, requireInN8n())} }`];
  for (const path of paths) {
    const text = readFileSync(path, 'utf8')
      .replace(/\r\n?/g, '\n')
      .replace(/^\/\/# sourceMappingURL=.*/m, '');
    const code = path.endsWith('.json') ? `module.exports = ${text}` : text;
    const names = [...code.matchAll(/^(?!\s*(?:\*|\/\/)).*?\brequire\(["']([^"']+)["']\)/gm)].map(
      ([, name]) => name!,
    );
    const run = `function (module, exports, require, process, Buffer, global) {{\n${code}\n}}`;
    modules.push(`{ needs: ${needsOf(names, createRequire(path))}, run: ${run} }`);
  }
  return { paths, modules };
}

function licencesOf(paths: readonly string[]): string[] {
  const folders = paths.flatMap((path) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path) ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(
      readFileSync(join(folder, 'package.json'), 'utf8'),
    ) as Record<string, string>;
    const file = readdirSync(folder).find((entry) => /^licen[cs]e(?:\.\w+)?$/i.test(entry));
    return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
  });
}
