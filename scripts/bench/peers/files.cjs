const { readdirSync, readFileSync, statSync } = require('node:fs');
const path = require('node:path');

/** Gives each JSON file of the file or folder on the command line to `check`, and prints how many it refused. */
module.exports = function eachFile(check) {
  const target = process.argv[2];
  const names = statSync(target).isDirectory() ? readdirSync(target, { recursive: true }) : undefined;
  const files = names?.filter((name) => name.endsWith('.json')).map((name) => path.join(target, name)) ?? [
    target,
  ];
  let refused = 0;
  for (const file of files) {
    try {
      check(readFileSync(file, 'utf8'), file);
    } catch {
      refused++;
    }
  }
  console.log(`${files.length} files, ${refused} refused`);
};
