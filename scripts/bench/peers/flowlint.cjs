const { defaultConfig, parseN8n, runAllRules } = require('@replikanti/flowlint-core');

require('./files.cjs')((text, path) => runAllRules(parseN8n(text), { path, cfg: defaultConfig }));
