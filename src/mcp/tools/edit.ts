import { z } from 'zod';
import { ON_ERROR } from '../../export/workflow.ts';
import { exitLabel, nodeNamed } from '../draft.ts';
import { connectNodes, disconnectNodes } from '../edit-connections.ts';
import { addNode, removeNode, renameNode, updateNode } from '../edit-nodes.ts';
import { jsonObject, tool, type Tool } from '../tool.ts';

const name = z.string().trim().min(1).max(128);

const settings = z
  .strictObject({
    onError: z.enum(ON_ERROR).nullable(),
    retryOnFail: z.boolean().nullable(),
    maxTries: z.int().min(2).max(5).nullable(),
    executeOnce: z.boolean().nullable(),
    alwaysOutputData: z.boolean().nullable(),
    disabled: z.boolean().nullable(),
    notes: z.string().nullable(),
    credentials: z
      .record(
        z.string(),
        z.string().transform((credential) => ({ id: null, name: credential })),
      )
      .nullable()
      .describe('The name of a credential in n8n, by its type. Never the secret itself.'),
  })
  .partial();

const changes = {
  parameters: jsonObject.optional(),
  settings: settings.optional(),
  version: z.number().positive().optional(),
};

const ends = {
  from: z.string(),
  to: z.string(),
  output: z
    .union([z.string(), z.int().min(0)])
    .optional()
    .describe('Where `from` has several: such as "true", "false", "error" or a number.'),
};

export const EDIT_TOOLS: readonly Tool[] = [
  tool({
    name: 'add_node',
    description:
      'Add a node to the draft. Its type comes from search_nodes, and its parameters from node_details.',
    input: { name, type: z.string(), ...changes },
    answer: ({ name, type, ...given }, session) => {
      const draft = addNode(session.work.draft, name, type, given);
      const node = nodeNamed(draft, name);
      return session.commit(draft, `Added "${name}" (${node.type}, version ${node.version}).`);
    },
  }),
  tool({
    name: 'update_node',
    description:
      'Change a node. Each top-level parameter or setting that is given replaces the old one, and null removes it.',
    input: { name: z.string(), ...changes },
    answer: ({ name, ...given }, session) =>
      session.commit(updateNode(session.work.draft, name, given), `Updated "${name}".`),
  }),
  tool({
    name: 'rename_node',
    description:
      'Rename a node, with its connections, its pinned data and every reference to it in expressions and code.',
    input: { name: z.string(), newName: name },
    answer: ({ name, newName }, session) =>
      session.commit(renameNode(session.work.draft, name, newName), `Renamed "${name}" to "${newName}".`),
  }),
  tool({
    name: 'remove_node',
    description: 'Remove a node and its connections.',
    input: { name: z.string() },
    answer: ({ name }, session) => session.commit(removeNode(session.work.draft, name), `Removed "${name}".`),
  }),
  tool({
    name: 'connect_nodes',
    description:
      'Send items from one node to another, or attach a model, tool, memory or parser to a node. The kind of connection is worked out.',
    input: {
      ...ends,
      input: z
        .int()
        .min(0)
        .max(99)
        .optional()
        .describe('Where `to` has several, as a Merge does. By default the first free one.'),
    },
    answer: (given, session) => {
      const { draft, wire } = connectNodes(session.work.draft, given);
      const label = exitLabel(nodeNamed(draft, wire.from), wire);
      const input = wire.input > 0 ? `input ${wire.input} of ` : '';
      return session.commit(
        draft,
        `Connected "${wire.from}"${label ? ` (${label})` : ''} to ${input}"${wire.to}".`,
      );
    },
  }),
  tool({
    name: 'disconnect_nodes',
    description: 'Remove the connections from one node to another, or only the one from a given output.',
    input: ends,
    answer: (given, session) =>
      session.commit(
        disconnectNodes(session.work.draft, given),
        `Disconnected "${given.from}" from "${given.to}".`,
      ),
  }),
];
