import type { Span } from '../../export/location.ts';
import { isMadeUp } from './judge.ts';

export interface Hit extends Span {
  /** Such as "an OpenAI key". */
  readonly kind: string;
  /** Where the secret may go on past the span, the end of what must be masked. */
  readonly maskEnd?: number;
}

/** Keys that say what they are. Each pattern matches from the start of a word, and is the whole secret. */
const KEY_FORMATS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ['an Anthropic key', /sk-ant-[a-z]+\d\d-[\w-]{30,}/],
  ['an OpenRouter key', /sk-or-v1-[\da-z]{32,}/],
  ['an OpenAI key', /sk-(?:proj|svcacct|admin|None)-[\w-]{30,}/],
  ['an API key', /sk-(?:[a-z]{2,4}-)?[A-Za-z\d]{24,}/],
  ['a Stripe key', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/],
  ['a webhook signing secret', /whsec_[A-Za-z\d+/]{24,}/],
  ['an API key', /sk_[A-Za-z\d]{32,}/],
  ['a Google API key', /AIza[\w-]{35}/],
  ['a Google client secret', /GOCSPX-[\w-]{24,}/],
  ['a Google access token', /ya29\.[\w.-]{30,}/],
  ['an AWS access key', /A[KS]IA[A-Z\d]{16}\b/],
  ['a GitHub token', /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{50,}/],
  ['a GitLab token', /glpat-[\w-]{20,}/],
  ['a Slack token', /xox[abeprs]-\d[A-Za-z\d-]{20,}|xapp-\d-[A-Za-z\d-]{20,}/],
  ['a Slack webhook', /(?<=hooks\.slack\.com\/services\/)T[A-Z\d]+\/B[A-Z\d]+\/[A-Za-z\d]{20,}/],
  ['a Discord webhook', /(?<=discord(?:app)?\.com\/api\/webhooks\/)\d{15,}\/[\w-]{40,}/],
  ['a key in a URL', /(?<=infura\.io\/v3\/|alchemy\.com\/v2\/|exchangerate-api\.com\/v6\/)[\w-]{24,}/],
  ['a Make webhook', /(?<=hook\.\w{2,4}\.make\.com\/)[a-z\d]{32}/],
  ['a Teams webhook', /(?<=\/IncomingWebhook\/)[\da-f]{32}/],
  ['a RapidAPI key', /[\da-z]{10}msh[\da-z]{15}p[\da-z]{6}jsn[\da-z]{12}/],
  ['an Azure function key', /(?<=azurewebsites\.net\/\S{1,60}[?&]code=)[\w/+%-]{32,}/],
  ['a Discord bot token', /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}\b/],
  ['a Telegram bot token', /(?:bot)?\d{8,10}:A[\w-]{33,35}/],
  ['a JSON Web Token', /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/],
  ['a SendGrid key', /SG\.[\w-]{20,24}\.[\w-]{39,50}/],
  ['a Mailgun key', /key-[\da-f]{32}\b/],
  ['a Mailchimp key', /[\da-f]{32}-us\d\d?\b/],
  ['a Brevo key', /xkeysib-[\w-]{60,}/],
  ['a Resend key', /re_[A-Za-z\d]{8}_[A-Za-z\d]{24}\b/],
  ['a Twilio key', /SK[\da-f]{32}\b/],
  ['a Hugging Face token', /hf_[A-Za-z\d]{30,}/],
  ['a Groq key', /gsk_[A-Za-z\d]{40,}/],
  ['an xAI key', /xai-[A-Za-z\d]{40,}/],
  ['a Perplexity key', /pplx-[A-Za-z\d]{40,}/],
  ['a Replicate token', /r8_[A-Za-z\d]{35,}/],
  ['an NVIDIA key', /nvapi-[\w-]{40,}/],
  ['a Pinecone key', /pcsk_\w{40,}/],
  ['a Tavily key', /tvly-(?:dev-|prod-)?[A-Za-z\d]{24,}/],
  ['a Firecrawl key', /fc-[\da-f]{32}\b/],
  ['a Jina key', /jina_[\w-]{50,}/],
  ['an Apify token', /apify_api_[A-Za-z\d]{30,}/],
  ['a Notion token', /ntn_[A-Za-z\d]{40,}|secret_[A-Za-z\d]{43}\b/],
  ['an Airtable token', /pat[A-Za-z\d]{14}\.[\da-f]{64}/],
  ['a HubSpot token', /pat-(?:na|eu|ap)\d-[\da-f-]{36}/],
  ['a Shopify token', /shp(?:at|ca|pa|ss)_[\da-fA-F]{32}/],
  ['a WooCommerce secret', /cs_[\da-f]{40}\b/],
  ['a Supabase key', /sb_secret_[\w-]{24,}|sbp_[\da-f]{40}/],
  ['a Linear key', /lin_api_[A-Za-z\d]{32,}/],
  ['an Atlassian token', /ATATT3[\w=-]{60,}/],
  ['a DigitalOcean token', /do[opr]_v1_[\da-f]{64}/],
  ['an npm token', /npm_[A-Za-z\d]{36}\b/],
  ['an n8n API key', /n8n_api_[\da-f]{40,}/],
  ['a Meta access token', /EAA[A-Za-z\d]{80,}(?![+/=\w])/],
];

/** A key can follow an escape, such as the `\n` of JSON inside a string. */
export const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))`;
const ANY_FORMAT = new RegExp(
  `${WORD_START}(?:${KEY_FORMATS.map(([, { source }]) => `(${source})`).join('|')})`,
  'g',
);

/** Digits after letters, or capitals close together, which words and names seldom have. */
const IRREGULAR = String.raw`[\dA-Z](?<=[A-Za-z\d]\d(?<!n8|Auth2)|[a-z][A-Z][a-z]?[A-Z](?<!A[PI]|UR|OA|ID|(?:To|By|Of|As|[IO]n|I[ds]).)|[A-Z]{2}[a-z]{1,2}[A-Z]|A[KS]IA)`;

/** Matches inside a word of 16 characters or more that may be random. */
export const OPAQUE_WORD = new RegExp(String.raw`${IRREGULAR}(?<=(?=[\w+/-]{16})[\w+/-]{1,16})`);
const OPAQUE_TO_SPACE = new RegExp(`${OPAQUE_WORD.source}\\S*`, 'g');

/** Enough text before a long run to hold the start of a key, or of its address. */
const LEAD = 110;

/** Adds the keys of known formats. Each has an opaque word, so only those are searched. */
export function findFormats(text: string, hits: Hit[]): void {
  OPAQUE_TO_SPACE.lastIndex = 0;
  for (let word; (word = OPAQUE_TO_SPACE.exec(text));) {
    const from = Math.max(0, word.index - LEAD);
    const stretch = text.slice(from, OPAQUE_TO_SPACE.lastIndex);
    ANY_FORMAT.lastIndex = stretch.lastIndexOf(' ') + 1;
    for (let match; (match = ANY_FORMAT.exec(stretch));) {
      const [kind] = KEY_FORMATS[match.indexOf(match[0], 1) - 1]!;
      if (!isMadeUp(match[0]))
        hits.push({ kind, start: from + match.index, end: from + ANY_FORMAT.lastIndex });
    }
  }
}
