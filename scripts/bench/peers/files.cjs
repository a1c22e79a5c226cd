const { readdirSync, readFileSync, statSync } = require('node:fs');
const { join } = require('node:path');

/** Gives each JSON file of the file or folder on the command line to `check`, and prints how many it refused. */
module.exports = function eachFile(check) {
  const target = process.argv[2];
  const names = statSync(target).isDirectory() ? readdirSync(target, { recursive: true }) : undefined;
  const paths = names?.filter((name) => name.endsWith('.json')).map((name) => join(target, name)) ?? [target];
  let refused = 0;
  for (const path of paths) {
    try {
      check(readFileSync(path, 'utf8'), path);
    } catch {
      refused++;
    }
  }
  console.log(`${paths.length} files, ${refused} refused`);
};
