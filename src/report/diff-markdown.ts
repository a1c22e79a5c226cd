import type { Comparison } from '../compare/comparison.ts';
import { clearedText, isEmpty, sectionsOf, tallyText } from './diff-outline.ts';
import { sectionLines, verdictsOf } from './diff-text.ts';
import { printable } from './terminal.ts';

/** A comment for a pull request. */
export function diffMarkdown(title: string, comparisons: readonly Comparison[]): string {
  const blocks = [
    `### ${markdownText(title)}`,
    tallyText(comparisons),
    ...comparisons.filter((comparison) => !isEmpty(comparison)).flatMap(blocksOf),
    ...verdictsOf(comparisons).map((lines) => lines.map(markdownText).join('\n- ')),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function blocksOf(comparison: Comparison): (string | undefined)[] {
  const { workflow, concerns, newFindings, changes } = comparison;
  const first = [
    ...concerns.map(({ message }) => `- ${markdownText(message)}`),
    ...newFindings.map(
      ({ severity, rule, message }) => `- New ${severity}, \`${rule}\`: ${markdownText(message)}`,
    ),
  ];
  const sections = sectionsOf(changes).map((section) => sectionLines(section).join('\n'));
  const cleared = clearedText(comparison);
  return [
    workflow && `#### ${markdownText(workflow)}`,
    first.length > 0 ? `**Look at these first**\n\n${first.join('\n')}` : undefined,
    // No line can close the fence: each starts with a sign, or is indented by four spaces.
    sections.length > 0 ? `\`\`\`diff\n${sections.join('\n\n')}\n\`\`\`` : undefined,
    cleared && markdownText(cleared),
  ];
}

/** A word joiner keeps a code host from turning an address into a link, or `@name` and `#1` into mentions. */
function markdownText(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]<>&|~$#!]/g, '\\$&')
    .replace(/[@#]|:(?=\/\/)|www(?=\.)/gi, '$&\u2060');
}
