import type { WorkflowNode } from '../../export/workflow.ts';
import { core, ownFields } from '../decoding/decoder.ts';
import { askedOfModel, keysIn } from '../decoding/model-requests.ts';
import type { Description } from '../description.ts';

function shellCommand({ parameters: { command } }: WorkflowNode): Partial<Description> {
  const asks =
    typeof command === 'string' && askedOfModel({ address: command, keys: new Set(keysIn(command)) });
  return {
    uses: { command: 'shell' },
    model: asks ? { gives: 'media', questions: 1, repeats: [] } : undefined,
  };
}

export default [
  ...core('executeCommand', (node, { effect }) => ({
    ...shellCommand(node),
    output: ownFields(node, 'exitCode stderr stdout'),
    effect: { ...effect, does: 'runs a command on the host' },
  })),
  ...core('ssh', shellCommand),
];
