const { validateWorkflow } = require('@n8n/workflow-sdk');

require('./files.cjs')((text) => validateWorkflow(JSON.parse(text)));
