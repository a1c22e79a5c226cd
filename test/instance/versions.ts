// What the API takes in n8n 1.123.81, 2.11.4, 2.34.6 and 2.40.7, by the `openapi.yml` of each.

const typed = (type: string, keys: string) =>
  Object.fromEntries(keys.split(' ').map((key) => [key, { type }]));

const FIRST = {
  tables: false,
  /** Columns can be added, a table can go to a project, and `/discover` lists the key's scopes. */
  tableChanges: false,
  keepsDraft: false,
  workflow: { ...typed('string', 'name'), ...typed('object', 'nodes connections settings staticData') },
  node: {
    ...typed('string', 'id name webhookId notes type onError'),
    ...typed('boolean', 'disabled notesInFlow executeOnce alwaysOutputData retryOnFail continueOnFail'),
    ...typed('number', 'typeVersion maxTries waitBetweenTries'),
    ...typed('object', 'parameters credentials'),
    ...typed('array', 'position'),
  },
  settings: {
    ...typed('boolean', 'saveExecutionProgress saveManualExecutions availableInMCP'),
    ...typed('string', 'errorWorkflow timezone executionOrder callerPolicy callerIds'),
    ...typed('number', 'executionTimeout timeSavedPerExecution'),
    saveDataErrorExecution: { type: 'string', enum: ['all', 'none'] },
    saveDataSuccessExecution: { type: 'string', enum: ['all', 'none'] },
  },
};

const LATER = {
  ...FIRST,
  tables: true,
  tableChanges: true,
  workflow: {
    ...FIRST.workflow,
    ...typed('string', 'description'),
    ...typed('object', 'nodeGroups pinData'),
  },
  settings: { ...FIRST.settings, ...typed('string', 'binaryMode timeSavedMode redactionPolicy') },
};

export const VERSIONS = {
  '1.123': FIRST,
  '2.11': { ...FIRST, tables: true },
  '2.34': LATER,
  '2.40': { ...LATER, keepsDraft: true },
};

export type Version = keyof typeof VERSIONS;

export function descriptionOf(version: Version) {
  const { tables, tableChanges, keepsDraft, workflow, node, settings } = VERSIONS[version];
  const schema = (name: string) => ({ $ref: `#/components/schemas/${name}` });
  const taking = (name: string) => ({
    requestBody: { content: { 'application/json': { schema: schema(name) } } },
  });
  const parameters = keepsDraft ? [{ name: 'publishIfActive' }] : [];
  return {
    paths: {
      [keepsDraft ? '/workflows/{workflowId}' : '/workflows/{id}']: {
        put: { parameters, ...taking('workflow') },
      },
      ...(tables && { '/data-tables': { post: taking('table') } }),
      ...(tableChanges && { '/data-tables/{dataTableId}/columns': { post: {} }, '/discover': { get: {} } }),
    },
    components: {
      schemas: {
        workflow: {
          properties: { ...workflow, nodes: { items: schema('node') }, settings: schema('settings') },
        },
        node: { properties: { ...node, createdAt: { readOnly: true } } },
        settings: { properties: settings },
        table: { properties: typed('string', tableChanges ? 'name columns projectId' : 'name columns') },
      },
    },
  };
}
