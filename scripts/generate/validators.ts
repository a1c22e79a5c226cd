import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { baselineSchema, configSchema, toJsonSchema } from '../../src/lint/schemas.ts';

const ajv = new Ajv({
  schemas: { validateConfig: toJsonSchema(configSchema), validateBaseline: toJsonSchema(baselineSchema) },
  code: { source: true, esm: true },
  allErrors: true,
  inlineRefs: false,
  messages: false,
});
const code = standalone.default(ajv, {
  validateConfig: 'validateConfig',
  validateBaseline: 'validateBaseline',
});
if (code.includes('require(')) throw new Error('a schema uses a keyword that needs ajv at run time');
writeFileSync('src/lint/validators.generated.ts', `// @ts-nocheck\n${code}\n`);
