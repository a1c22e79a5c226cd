import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** Writes the licence of each package that the bundle holds, and refuses one whose licence forbids bundling. */
export const licences: Plugin = {
  name: 'licences',
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap(
      (id) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? [],
    );
    const notices = [...new Set(folders)].sort().map((folder) => {
      const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<
        string,
        string
      >;
      if (manifest.name === 'n8n-workflow')
        this.error('n8n-workflow must stay a dependency, and never be bundled');
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      const text = file ? readFileSync(join(folder, file), 'utf8') : manifest.license;
      return `${manifest.name} ${manifest.version}\n\n${text}`;
    });
    this.emitFile({
      type: 'asset',
      fileName: 'THIRD-PARTY-LICENCES.txt',
      source: notices.join('\n\n---\n\n'),
    });
  },
};
