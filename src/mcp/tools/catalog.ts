import { z } from 'zod';
import { searchTypes } from '../../nodes/catalog/search.ts';
import { detailsOf } from '../details.ts';
import { typeLine } from '../node-types.ts';
import { jsonObject, tool, type Tool } from '../tool.ts';

export const CATALOG_TOOLS: readonly Tool[] = [
  tool({
    name: 'search_nodes',
    description:
      "Find n8n's built-in node types by a few words, such as an app's name or what the node should do.",
    input: { query: z.string().max(200), limit: z.int().min(1).max(30).default(8) },
    readOnly: true,
    answer: ({ query, limit }) =>
      searchTypes(query, limit).map(typeLine).join('\n') || 'No node type fits. Try other words.',
  }),
  tool({
    name: 'node_details',
    description:
      "One node type's inputs, outputs, output fields and parameters, for one version, resource and operation. Each defaults to the newest or the usual.",
    input: {
      type: z.string(),
      version: z.number().optional(),
      resource: z.string().optional(),
      operation: z.string().optional(),
      parameters: jsonObject.optional().describe('To see the ports and output fields that these would give.'),
    },
    readOnly: true,
    answer: detailsOf,
  }),
];
