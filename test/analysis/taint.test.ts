import { expect, test } from 'vitest';
import { guardKind } from '../../src/analysis/guards.ts';
import { intakesOf, routeOf, taintFlows } from '../../src/analysis/taint.ts';
import { workflowOf } from '../support/lint.ts';
import { afterModel, branch, code, editFields, insertRow } from '../support/nodes.ts';

const Save = insertRow({ kind: '={{ $json.text }}' });
const flowsTo = (node) =>
  taintFlows(node.workflow, { sources: ['reply'], sinks: intakesOf, sanitisers: [] }).get(node)!;
const routeTo = (node) => routeOf(flowsTo(node)[0].taint, node, flowsTo(node)[0].flow);

test('tells checks and approvals from other nodes', () => {
  const nodes = {
    Check: code("return { valid: $json.text === 'a' }"),
    Valid: branch('={{ $json.valid }}'),
    Form: { type: 'wait', parameters: { resume: 'form' } },
    Save,
  };
  const { byName } = workflowOf(afterModel(nodes, ['Ask > Check > Valid > Form > Save']));
  const kinds = Object.keys(nodes).map((name) => guardKind(byName.get(name)!));
  expect(kinds).toEqual(['check', 'check', 'approval', undefined]);
});

test('gives the route from a model', () => {
  const { byName } = workflowOf(afterModel({ Step: 'noOp', Save }, ['Ask > Step > Save']));
  expect(routeTo(byName.get('Save')!)?.map(({ to }) => to.name)).toEqual(['Step', 'Save']);
});

test('prefers the route whose items carry the reply', () => {
  const nodes = { Fetch: 'httpRequest', First: 'noOp', Second: 'noOp', Save };
  const { byName } = workflowOf(afterModel(nodes, ['Ask > Fetch > Save', 'Ask > First > Second > Save']));
  expect(routeTo(byName.get('Save')!)?.[0]?.to.name).toBe('First');
});

test('follows a reply down a chain of 5,000 nodes', () => {
  const steps = Array.from({ length: 5000 }, (_, at) => `Step ${at}`);
  const nodes = Object.fromEntries(steps.map((name) => [name, editFields({ text: '={{ $json.text }}' })]));
  const workflow = workflowOf(afterModel({ ...nodes, Save }, [['Ask', ...steps, 'Save'].join(' > ')]));
  expect(flowsTo(workflow.byName.get('Save')!).map(({ taint }) => taint.source.node.name)).toEqual(['Ask']);
});
