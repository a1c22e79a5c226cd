// Feeds, surveys and other apps that bring what the public writes.
import { openObject } from '../../script/values/value.ts';
import { core, own } from '../decoding/decoder.ts';
import { taintsFrom } from '../decoding/sources.ts';

/** The apps in which anyone can fill in a form, book, order, apply, comment or open a ticket. */
const PUBLIC_APPS = `acuitySchedulingTrigger calTrigger calendlyTrigger eventbriteTrigger facebookLeadAdsTrigger
  facebookTrigger formIoTrigger githubTrigger gitlabTrigger googleBusinessProfileTrigger gumroadTrigger helpScoutTrigger
  koBoToolboxTrigger shopifyTrigger webflowTrigger wooCommerceTrigger workableTrigger zendeskTrigger`;

export default [
  ...core('rssFeedRead rssFeedReadTrigger', (node) => ({
    output: own(openObject(taintsFrom(node, 'outsider'))),
    uses: { url: 'address', feedUrl: 'address' },
    count: 'several',
  })),
  ...core('typeformTrigger jotFormTrigger surveyMonkeyTrigger wufooTrigger formstackTrigger', (node) => ({
    output: own(openObject(taintsFrom(node, 'outsider'))),
  })),
  ...core(PUBLIC_APPS, (node) => ({
    trigger: { kind: 'event', isPartlyStrangers: true },
    output: own(openObject(taintsFrom(node, 'outsider'))),
  })),
];
