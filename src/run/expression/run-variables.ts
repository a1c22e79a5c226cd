// The `$` names that keep nothing between uses, so that one table serves every item.
import { parametersOf, withoutContent, type Reads } from './variables.ts';

const EXECUTION = {
  id: '1',
  mode: 'test',
  resumeUrl: 'http://localhost:5678/webhook-waiting/1',
  resumeFormUrl: 'http://localhost:5678/form-waiting/1',
};

/** n8n blocks `$env` unless its owner allows it. */
function blockedEnvironment(reads: Reads): object {
  const message = 'access to env vars denied: if your n8n allows it, give the run an "env"';
  return new Proxy({}, { get: () => reads.fail(message) });
}

export const fromModel =
  (reads: Reads) =>
  (key: string, _description?: string, _type?: string, usual?: unknown): unknown =>
    reads.fromModel(key) ?? usual;

export const RUN_VARIABLES: Record<string, (reads: Reads, itemIndex: number) => unknown> = {
  $response: (reads) => reads.local('$response'),
  $request: (reads) => reads.local('$request'),
  $pageCount: (reads) => reads.local('$pageCount'),
  $tool: (reads) => reads.local('$tool'),
  // The Code Tool has this as `query`.
  $$query: (reads) => reads.local('query'),
  $fromAI: fromModel,
  $fromAi: fromModel,
  $fromai: fromModel,
  $binary: (reads, itemIndex) => withoutContent(reads.input(itemIndex)),
  $env: (reads) => reads.given('env') ?? blockedEnvironment(reads),
  $vars: (reads) => reads.given('vars') ?? {},
  $parameter: (reads) => parametersOf(reads, reads.surroundings().node.name),
  $nodeId: (reads) => reads.surroundings().node.id,
  $nodeVersion: (reads) => reads.surroundings().node.version,
  $webhookId: (reads) => reads.surroundings().node.webhookId,
  $executionId: () => EXECUTION.id,
  $resumeWebhookUrl: () => EXECUTION.resumeUrl,
  $thisItem: (reads, itemIndex) => reads.input(itemIndex),
  $thisItemIndex: (_, itemIndex) => itemIndex,
  $thisRunIndex: (reads) => reads.surroundings().runIndex,
  $itemIndex: (_, itemIndex) => itemIndex,
  $position: (_, itemIndex) => itemIndex,
  $runIndex: (reads) => reads.surroundings().runIndex,
  $prevNode: (reads) => reads.surroundings().prevNode,
  $workflow: (reads) => reads.surroundings().workflow,
  $mode: () => 'manual',
  $execution: (reads) => ({
    ...EXECUTION,
    get customData() {
      return reads.unsupported('$execution.customData');
    },
  }),
};
