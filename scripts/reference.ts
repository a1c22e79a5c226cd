// Writes docs/rules/ and schema/ from the rules' own metadata. With --check it only fails if they are stale.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { rubricSchema } from '../src/grade/rubric/schema.ts';
import { RULES } from '../src/lint/rules/index.generated.ts';
import { configSchema, toJsonSchema } from '../src/lint/schemas.ts';
import { writeWhole } from '../src/project/files.ts';
import { rulePage } from '../src/report/rule-page.ts';
import { fileSchema } from '../src/scenario/schema.ts';

const PAGES = 'docs/rules';
const rows = RULES.map(
  ({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity.strict} | ${severity.team} | ${summary} |`,
);
const files = new Map([
  ['schema/config.json', JSON.stringify(toJsonSchema(configSchema), null, 2)],
  ['schema/rubric.json', JSON.stringify(toJsonSchema(rubricSchema), null, 2)],
  ['schema/scenarios.json', JSON.stringify(toJsonSchema(fileSchema), null, 2)],
  [
    `${PAGES}/README.md`,
    `# Rules\n\n| Rule | strict | team | Finds |\n| - | - | - | - |\n${rows.join('\n')}\n`,
  ],
  ...RULES.map((rule) => [`${PAGES}/${rule.id}.md`, rulePage(rule)] as const),
]);

function refresh(path: string, write: () => void): void {
  if (!process.argv.includes('--check')) return write();
  console.error(`${path} is stale: run npm run reference`);
  process.exitCode = 1;
}

for (const [path, draft] of files) {
  const content = await format(draft, { ...(await resolveConfig(path)), filepath: path });
  if (!existsSync(path) || readFileSync(path, 'utf8') !== content)
    refresh(path, () => writeWhole(path, content));
}
for (const path of readdirSync(PAGES).map((name) => `${PAGES}/${name}`)) {
  if (!files.has(path)) refresh(path, () => rmSync(path));
}
