// n8n's SDK with its checks of parameters on. The schemas and descriptions are those of an installed n8n.
const path = require('node:path');
const { setSchemaBaseDirs, validateWorkflow } = require('@n8n/workflow-sdk');

const packages = ['n8n-nodes-base', '@n8n/n8n-nodes-langchain'].map((name) => ({
  name,
  dist: path.join(process.argv[3], name, 'dist'),
}));
setSchemaBaseDirs(packages.map(({ dist }) => path.join(dist, 'node-definitions')));

const descriptions = new Map();
for (const { name, dist } of packages) {
  for (const description of require(path.join(dist, 'types/nodes.json'))) {
    for (const version of [description.version].flat())
      descriptions.set(`${name}.${description.name}@${version}`, { description });
  }
}
const nodeTypesProvider = { getByNameAndVersion: (type, version) => descriptions.get(`${type}@${version}`) };

require('./files.cjs')((text) => validateWorkflow(JSON.parse(text), { nodeTypesProvider }));
