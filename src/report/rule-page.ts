import { maskFor } from '../analysis/secrets/mask.ts';
import { isObject, type Json } from '../common/json.ts';
import { readExport, workflowsIn } from '../export/read.ts';
import type { Connection, WorkflowNode } from '../export/workflow.ts';
import type { Finding } from '../lint/finding.ts';
import { lint } from '../lint/lint.ts';
import type { Rule } from '../lint/rule.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { outputLabel } from '../nodes/ports.ts';
import { fromSketch, type Sketch } from '../nodes/sketch.ts';
import { explanationText } from './findings-text.ts';

/** A rule's page, in Markdown that also reads well in a terminal. */
export function rulePage(rule: Rule): string {
  const { id, summary, severity, reason, examples } = rule;
  const sections = [
    `# ${id}`,
    summary,
    `Under \`strict\`: ${severity.strict}. Under \`team\`: ${severity.team}.`,
    reason,
    '## Reported',
    fenced(exampleText(examples.bad)),
    'flowlatch says:',
    fenced(explanationText(exampleFinding(rule))),
    '## Not reported',
    fenced(exampleText(examples.good)),
  ];
  return `${sections.join('\n\n')}\n`;
}

function exampleFinding({ id, severity, examples }: Rule): Finding {
  const preset = severity.strict === 'off' ? 'team' : 'strict';
  return lint(JSON.stringify(fromSketch(examples.bad)), { preset }).findings.find(({ rule }) => rule === id)!;
}

function fenced(text: string): string {
  const fence = text.includes('```') ? '````' : '```';
  return `${fence}text\n${text}\n${fence}`;
}

/** A list of nodes, connections or lines that is longer than this shows only its start. */
const LONGEST = 16;
const SHOWN = 3;

/** An example as the canvas shows it: each node with its settings, and then the connections. */
function exampleText(sketch: Sketch): string {
  const read = readExport(JSON.stringify(fromSketch(sketch)));
  const { nodes, connections, looseConnections } = workflowsIn(read)[0]!;
  const wires = [...connections.map(wireText), ...looseConnections.map(({ from, to }) => `${from} → ${to}`)];
  const blocks = [shortened(nodes.map(nodeText)), shortened(wires), settingLines('', sketch.rest)];
  return maskFor(read)(blocks.flatMap((lines) => lines.join('\n') || []).join('\n\n'));
}

function nodeText(node: WorkflowNode): string {
  const {
    name: _name,
    type: _type,
    typeVersion: _version,
    position: _position,
    parameters,
    ...rest
  } = node.json;
  const settings = [...settingLines('', parameters), ...settingLines('', rest)];
  const heading = `"${node.name}" (${knownType(node)?.description.label ?? node.type})`;
  return [heading, ...settings].join('\n').replaceAll('\n', '\n    ');
}

function wireText({ from, to, output, kind }: Connection): string {
  const branch = outputLabel(from, output);
  if (kind !== 'main') return `${from.name} is attached to ${to.name}`;
  return `${from.name}${branch ? ` (${branch})` : ''} → ${to.name}`;
}

function settingLines(key: string, value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => settingLines(key, entry));
  if (isObject(value) && value.__rl) return settingLines(key, value.value);
  if (isObject(value)) return Object.entries(value).flatMap(([name, inner]) => settingLines(name, inner));
  if (value === undefined) return [];
  const text = shortened(`${value}`.split('\n')).join('\n  ');
  return [text.startsWith('=') ? `${key} (Expression): ${text.slice(1)}` : `${key}: ${text}`];
}

function shortened(lines: string[]): string[] {
  return lines.length > LONGEST ? [...lines.slice(0, SHOWN), `… and ${lines.length - SHOWN} more`] : lines;
}
