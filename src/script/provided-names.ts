// The names that a script can use without declaring them.
import { words } from '../common/words.ts';

/** n8n's own, in any node or setting. */
export const N8N_NAMES =
  words(`$ $agentInfo $average $binary $credentials $data $env $evaluateExpression $evaluation
  $execution $executionId $fromAI $fromAi $fromai $getNodeParameter $getPairedItem $getWorkflowStaticData $if $ifEmpty
  $index $input $item $itemIndex $items $jmesPath $jmespath $json $max $min $mode $node $nodeId $nodeVersion $not $now
  $pageCount $parameter $parent $position $prevNode $rawParameter $request $response $responseItem $resumeWebhookUrl
  $runIndex $secrets $self $thisItem $thisItemIndex $thisRunIndex $today $tool $value $vars $version $webhookId
  $workflow average max min not numberList toPathSegment zip`);

/** Those of JavaScript and Node that start with a small letter, and those that n8n adds for code. */
const OTHER_NAMES =
  words(`a b addInputData addOutputData arguments atob btoa clearImmediate clearInterval clearTimeout
  console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval exports fetch getBinaryData
  getBinaryDataAsync getNodeParameter getWorkflowStaticData global globalThis helpers isFinite isNaN logger module
  parseFloat parseInt performance process queueMicrotask require setBinaryData setBinaryDataAsync setImmediate setInterval
  setTimeout structuredClone unescape JSON URL`);

/** A name such as `Map` or `DateTime` is taken for a class that is there. */
export function isProvided(name: string): boolean {
  return (
    (/^[A-Z][A-Z]*[a-z\d]/.test(name) && !name.includes('_')) || N8N_NAMES.has(name) || OTHER_NAMES.has(name)
  );
}
