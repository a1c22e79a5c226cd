require('./files.cjs')((text) => JSON.parse(text));
