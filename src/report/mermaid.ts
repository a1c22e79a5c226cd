import type { Verdict } from '../lint/verdict.ts';
import type { Diagram, DiagramNode, Link } from './picture/diagram.ts';
import { ROLES, type Role } from './picture/roles.ts';
import { printable } from './terminal.ts';
import { ANSWER_WORDS, detailLines, reasonText, settingsText } from './verdict-text.ts';

/** Each role's brackets, which give its shape, and the colour of its outline. Fills are left to the reader's theme. */
const SHAPES: Partial<Record<Role, { open: string; close: string; colour?: string }>> = {
  trigger: { open: '([', close: '])' },
  model: { open: '((', close: '))', colour: '#8b5cf6' },
  approval: { open: '[/', close: '\\]', colour: '#22a05a' },
  check: { open: '{{', close: '}}', colour: '#22a05a' },
  action: { open: '>', close: ']', colour: '#e8681c' },
  unknown: { open: '[[', close: ']]', colour: '#e8681c' },
  queue: { open: '[(', close: ')]', colour: '#3b82f6' },
  read: { open: '[/', close: '/]', colour: '#14a0b8' },
  branch: { open: '{', close: '}' },
};

/** A flowchart in a Markdown fence, as a pull request renders it. Mermaid lays it out itself. */
export function mermaid({ nodes, links }: Diagram, verdict?: Verdict): string {
  const styles = [...new Set(nodes.map(({ role }) => role))].flatMap((role) => {
    const colour = SHAPES[role]?.colour;
    return colour ? `classDef ${role} stroke:${colour},stroke-width:2px` : [];
  });
  const lines = [...nodes.map(nodeLine), ...links.map((link) => linkLine(link, nodes)), ...styles];
  return `\`\`\`mermaid\n${verdict ? frontMatter(verdict) : ''}flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}\`\`\`\n`;
}

/** Mermaid shows the title above the chart. The export's own text stays in YAML comments, where it has no effect. */
function frontMatter(verdict: Verdict): string {
  const reason = reasonText(verdict);
  const title = `${ANSWER_WORDS[verdict.answer]}${reason && `: ${reason}`}`;
  const comments = [settingsText(verdict), ...detailLines(verdict)].map(
    (line) => `# ${printable(line).replace(/[%<`]/g, escaped)}\n`,
  );
  return `---\ntitle: "${title}"\n${comments.join('')}---\n`;
}

function nodeLine({ name, role, disabled }: DiagramNode, index: number): string {
  const { open = '(', close = ')', colour } = SHAPES[role] ?? {};
  const notes = [...(colour ? [ROLES[role].label.toLowerCase()] : []), ...(disabled ? ['disabled'] : [])];
  const label = (escaped(name) || ' ') + (notes.length > 0 ? `<br>(${notes.join(', ')})` : '');
  return `n${index}${open}"${label}"${close}${colour ? `:::${role}` : ''}`;
}

function linkLine({ from, to, output, attaches }: Link, nodes: Diagram['nodes']): string {
  const label = nodes[from]!.outputs.find(({ index }) => index === output)?.label;
  const arrow = attaches ? '-.-' : `-->${label ? `|"${escaped(label)}"|` : ''}`;
  return `n${from} ${arrow} n${to}`;
}

/** Mermaid reads markup, Markdown, icons and formulas in a label, but takes any character by its number. */
function escaped(text: string): string {
  return printable(text).replace(/[^\p{L}\p{N} ,?\u0080-\u{10FFFF}]/gu, (char) => `#${char.charCodeAt(0)};`);
}
