import { isManualTrigger, isTrigger } from '../../nodes/triggers.ts';
import type { Rule } from '../rule.ts';

export default {
  id: 'live-workflow',
  summary: 'A workflow that is active, or has a trigger that is not manual.',
  reason: `A live trigger runs the workflow on real input, as often as that arrives, with no one watching. Prove
the failure route by hand, work out the usage ceiling and get approval before it goes live.

A disabled trigger starts nothing, and is not reported.`,
  severity: { strict: 'warning', team: 'off' },
  examples: {
    bad: { nodes: { 'Every hour': 'scheduleTrigger' }, rest: { active: true } },
    good: { nodes: { Start: 'manualTrigger' }, rest: { active: false } },
  },
  coversInline: true,
  *check({ json, steps }) {
    if (json.active === true) {
      yield {
        path: ['active'],
        message: 'the workflow was exported while it was active',
        fix: 'unpublish it, or switch Active off, and export it again',
      };
    }
    for (const node of steps) {
      if (!isTrigger(node) || isManualTrigger(node) || node.disabled) continue;
      yield {
        node,
        path: [...node.path, 'type'],
        message: `"${node.name}" can start the workflow without anyone clicking Execute workflow`,
        fix: 'use a Manual Trigger until the workflow is approved, or use the team preset if it is meant to be live',
      };
    }
  },
} satisfies Rule;
