import { groupBy } from '../../common/group-by.ts';
import { restrictedIn } from '../../nodes/restrictions.ts';
import { orAccept } from '../accept.ts';
import { settingField } from '../example-nodes.ts';
import { quoted } from '../quoted.ts';
import type { Rule } from '../rule.ts';
import { isSpare } from '../spare.ts';

const reading = (value: string) => ({
  nodes: { Start: 'manualTrigger', Settings: settingField('address', value) },
  routes: ['Start > Settings'],
});

export default {
  id: 'disabled-in-n8n',
  summary: 'Something that n8n 2 has removed, or turns off until an admin allows it.',
  reason: `A workflow that ran on its author's n8n can fail on a new one. n8n 2 turns off Execute Command and Local File
Trigger, \`$env\`, and files outside \`~/.n8n-files\`. Code may load only the modules that an admin lists, and gets
nothing from \`process.env\`. The Start node, the older Python and a few services' nodes are gone.

Each of these is one finding for a workflow, however many nodes use it. \`crypto\` and \`moment\`, which n8n Cloud allows,
are not reported. A use in a spare node is a note, unless n8n lacks the node's type. If your instance allows these
things, turn the rule off in the config.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: reading('={{ $env.SHOP_URL }}'), good: reading('https://shop.example.com') },
  *check({ steps }) {
    const uses = steps.flatMap((node) => restrictedIn(node).map((use) => ({ ...use, node })));
    for (const [{ does, remedy, canBeAllowed, stopsEveryRun }, alike] of groupBy(
      uses,
      ({ restriction }) => restriction,
    )) {
      const live = alike.find(({ node }) => !node.disabled && !isSpare(node));
      const { node, path, span } = live ?? alike[0]!;
      const others = [...new Set(alike.map((use) => use.node.name))].filter((name) => name !== node.name);
      yield {
        node,
        path,
        span,
        message: `"${node.name}" ${does}${others.length > 0 ? `; the same goes for ${quoted(others)}` : ''}`,
        fix: canBeAllowed ? `${remedy}; ${orAccept('disabled-in-n8n', 'if your n8n allows it')}` : remedy,
        severity: live || stopsEveryRun ? undefined : 'info',
      };
    }
  },
} satisfies Rule;
