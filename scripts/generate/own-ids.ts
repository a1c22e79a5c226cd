// Lists the node ids of the exports that flowlatch ships, so that `grade` knows a copy of one.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const ids = readdirSync('workflows')
  .filter((file) => file.endsWith('.json'))
  .flatMap(
    (file) => (JSON.parse(readFileSync(`workflows/${file}`, 'utf8')) as { nodes: { id: string }[] }).nodes,
  )
  .map(({ id }) => id);

writeFileSync(
  'src/grade/own-ids.generated.ts',
  `export const OWN_NODE_IDS: readonly string[] = ${JSON.stringify([...new Set(ids)])};\n`,
);
