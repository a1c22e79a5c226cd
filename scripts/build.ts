// Runs each script in generate/, which write the *.generated.* sources, and then each in package/, which fill dist/.
import { readdirSync } from 'node:fs';

for (const stage of ['generate', 'package']) {
  const folder = new URL(`${stage}/`, import.meta.url);
  const steps = readdirSync(folder).filter((file) => file.endsWith('.ts'));
  for (const step of steps.sort()) await import(new URL(step, folder).href);
}
