// What `init` copies into a new project: the repo's own templates and exports, and the example test beside them.
import { cpSync } from 'node:fs';

const STARTERS = {
  hardened: ['templates/inbox.ts', 'templates/hardened.ts', 'workflows/hardened.json'],
  lesson: [
    'templates/contract.ts',
    'templates/lab.ts',
    'templates/company.ts',
    'workflows/lab.json',
    'workflows/company.json',
  ],
};

for (const [name, paths] of Object.entries(STARTERS)) {
  cpSync(`starter/${name}`, `dist/starter/${name}`, { recursive: true });
  for (const path of paths) cpSync(path, `dist/starter/${name}/${path}`);
}
