import { detailsIn, type Detail } from '../../analysis/personal-data.ts';
import { isObject, tryParse } from '../../common/json.ts';
import { orAccept } from '../accept.ts';
import { quoted } from '../quoted.ts';
import type { Problem, Rule } from '../rule.ts';

const pinning = (email: string) => ({
  nodes: { Start: 'manualTrigger' },
  rest: { pinData: { Start: [{ json: { email } }] } },
});

export default {
  id: 'personal-data',
  summary: "Real-looking people's details in pinned or static data.",
  reason: `Pinned items are copies of a real run, and static data is what a workflow remembered from its runs. Both go
into the export, and to everyone who gets the file.

The rule finds e-mail addresses, international phone numbers, IBANs and US social security numbers by their form. It finds
other phone numbers, card and passport numbers, dates of birth and home addresses by their field's English name. It ignores
domains and numbers that are kept for examples, such as \`example.com\` and \`555-0100\`, and mailboxes such as
\`support@\`. It cannot tell a made-up person from a real one, so a name or a date of birth alone is a note. The finding
names the kinds of detail, and does not repeat them.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: pinning('mara.voss@post.invented'), good: pinning('mara.voss@example.com') },
  *check({ json: { pinData, staticData }, byName }) {
    const pinned = Object.entries(isObject(pinData) ? pinData : {})
      .map(([name, items]) => ({ name, details: detailsIn(items) }))
      .filter(({ details }) => details.size > 0);
    // One run's data is pinned in node after node.
    if (pinned.length > 0) {
      const { name } = pinned.find(({ details }) => identifies(details)) ?? pinned[0]!;
      const names = quoted(pinned.map((one) => one.name));
      yield {
        node: byName.get(name),
        path: ['pinData', name],
        ...found(
          `the data pinned in ${names}`,
          new Set(pinned.flatMap(({ details }) => [...details])),
          'unpin it and export again, or edit it to made-up values such as addresses at example.com',
        ),
      };
    }
    const details = detailsIn(typeof staticData === 'string' ? tryParse(staticData) : staticData);
    if (details.size > 0)
      yield {
        path: ['staticData'],
        ...found("the workflow's static data", details, 'delete "staticData" from the file'),
      };
  },
} satisfies Rule;

function identifies(details: ReadonlySet<Detail>): boolean {
  return details.size > 1 || !(details.has('name') || details.has('date of birth'));
}

function found(place: string, details: ReadonlySet<Detail>, remedy: string): Omit<Problem, 'path'> {
  return {
    message: `${place} holds what look like real people's details (${[...details].join(', ')}), which go to everyone who gets this file`,
    fix: `${remedy}; ${orAccept('personal-data', 'if they are made up or public')}`,
    severity: identifies(details) ? undefined : 'info',
  };
}
