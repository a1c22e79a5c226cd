const { writeFileSync } = require('node:fs');
const { createJiti } = require('jiti');

const load = createJiti(__filename);
for (const source of process.argv.slice(2)) {
  writeFileSync(source.replace(/ts$/, 'json'), JSON.stringify(load(source).default.toJSON(), null, 2));
}
