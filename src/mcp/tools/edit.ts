import { z } from 'zod';
import { UserError } from '../../common/user-error.ts';
import { ON_ERROR, type Workflow } from '../../export/workflow.ts';
import { exitLabel, nodeNamed } from '../draft.ts';
import { connectNodes, disconnectNodes } from '../edit-connections.ts';
import { addNode, removeNode, renameNode, updateNode } from '../edit-nodes.ts';
import type { Edited } from '../session.ts';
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

interface Edit<Shape extends z.ZodRawShape = z.ZodRawShape> extends Pick<
  Tool<Shape>,
  'name' | 'description' | 'input'
> {
  apply(input: z.infer<z.ZodObject<Shape>>, draft: Workflow): Edited;
}

/** Gives `apply` the types of `input`. */
function edit<Shape extends z.ZodRawShape>(definition: Edit<Shape>): Edit {
  return definition;
}

const EDITS: readonly Edit[] = [
  edit({
    name: 'add_node',
    description:
      'Add a node to the draft. Its type comes from search_nodes, and its parameters from node_details.',
    input: { name, type: z.string(), ...changes },
    apply({ name, type, ...given }, before) {
      const draft = addNode(before, name, type, given);
      const node = nodeNamed(draft, name);
      return { draft, done: `Added "${name}" (${node.type}, version ${node.version}).`, touched: [name] };
    },
  }),
  edit({
    name: 'update_node',
    description:
      'Change a node. Each parameter or setting that is given replaces the old one, and null removes it. A path as the key, such as "options.timeout" or "rule.interval[0].field", changes only that part.',
    input: { name: z.string(), ...changes },
    apply: ({ name, ...given }, draft) => ({
      draft: updateNode(draft, name, given),
      done: `Updated "${name}".`,
      touched: [name],
    }),
  }),
  edit({
    name: 'rename_node',
    description:
      'Rename a node, with its connections, its pinned data and every reference to it in expressions and code.',
    input: { name: z.string(), newName: name },
    apply: ({ name, newName }, draft) => ({
      draft: renameNode(draft, name, newName),
      done: `Renamed "${name}" to "${newName}".`,
      touched: [newName],
    }),
  }),
  edit({
    name: 'remove_node',
    description: 'Remove a node and its connections.',
    input: { name: z.string() },
    apply: ({ name }, draft) => ({ draft: removeNode(draft, name), done: `Removed "${name}".`, touched: [] }),
  }),
  edit({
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
    apply(given, before) {
      const { draft, wire } = connectNodes(before, given);
      const label = exitLabel(nodeNamed(draft, wire.from), wire);
      const input = wire.input > 0 ? `input ${wire.input} of ` : '';
      const done = `Connected "${wire.from}"${label ? ` (${label})` : ''} to ${input}"${wire.to}".`;
      return { draft, done, touched: [wire.from, wire.to] };
    },
  }),
  edit({
    name: 'disconnect_nodes',
    description: 'Remove the connections from one node to another, or only the one from a given output.',
    input: ends,
    apply: (given, draft) => ({
      draft: disconnectNodes(draft, given),
      done: `Disconnected "${given.from}" from "${given.to}".`,
      touched: [given.from, given.to],
    }),
  }),
];

const MOST_EDITS = 200;

const SEVERAL = tool({
  name: 'edit',
  description:
    'Make several edits in order, and check the draft once, after the last. If one is refused, none is made.',
  input: {
    edits: z
      .array(z.looseObject({ tool: z.enum(EDITS.map((one) => one.name)) }))
      .min(1)
      .max(MOST_EDITS)
      .describe(
        'Each names a tool, beside that tool\'s arguments: { "tool": "connect_nodes", "from": "A", "to": "B" }.',
      ),
  },
  answer({ edits }, session) {
    const made: Edited[] = [];
    for (const [at, { tool: toolName, ...given }] of edits.entries()) {
      const one = EDITS.find((candidate) => candidate.name === toolName)!;
      const refusal = (reason: string): UserError =>
        new UserError(`no edit was made, because edit ${at + 1} (${toolName}) was refused: ${reason}`);
      const { data, error } = z.strictObject(one.input).safeParse(given);
      if (error) throw refusal(z.prettifyError(error));
      const draft = made.at(-1)?.draft ?? session.work.draft;
      try {
        made.push(one.apply(data, draft));
      } catch (cause) {
        throw cause instanceof UserError ? refusal(cause.message) : cause;
      }
    }
    return session.commit({
      draft: made.at(-1)!.draft,
      done: made.map(({ done }) => done).join('\n'),
      touched: made.flatMap(({ touched }) => touched),
    });
  },
});

export const EDIT_TOOLS: readonly Tool[] = [
  ...EDITS.map((one): Tool => ({
    ...one,
    answer: (input, session) => session.commit(one.apply(input, session.work.draft)),
  })),
  SEVERAL,
];
