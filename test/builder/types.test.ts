import { expect, test } from 'vitest';
import { typeErrorsIn } from '../support/builder.ts';
import { flowlatch, folderWith } from '../support/cli.ts';

const HEAD = `
import { chatModel, contract, is, manual, open, parser, start, subNode, untyped, workflow } from 'flowlatch';
import { z } from 'zod';
const model = chatModel('OpenAi', 'gpt-4.1-mini');
const record = contract(z.object({ score: z.number() }));
const checked = () => manual().set('Reply', { raw: '{}' }).validate('Validate', record);
const scored = () => parser('Parser', z.object({ score: z.number(), tags: z.array(z.string()) }));
`;

const SOUND = {
  validBranch: `checked().if('Valid?', (item) => item.valid, { false: open,
    true: (valid) => valid.node('Next', 'noOp@1').set('Use', (_, $) => ({ score: $('Validate').record.score })) })`,
  validOutput: `checked().if('Valid?', (item) => item.valid).leaveOpen('false').on('true').set('Use', (_, $) => ({ score: $('Validate').record.score }))`,
  validLater: `checked().node('Next', 'noOp@1').filter('Valid', (_, $) => $('Validate').valid).set('Use', (_, $) => ({ score: $('Validate').record.score }))`,
  chain: `manual().llm('Ask', { model, prompt: 'a', outputParser: scored() }).filter('High', (item) => is.number.gt(item.output.score, 1))`,
  agent: `manual().node('Ask', 'agent@2.2', {}, { model, outputParser: scored() }).set('Use', (item) => ({ count: item.output.tags.length }))`,
  credential: `manual().node('Post', 'slack@2.3', {}, { credentials: { slackOAuth2Api: 'Team' } })`,
  anyCredential: `manual().node('Get', 'httpRequest@4.2', { nodeCredentialType: 'qradarApi' }, { credentials: { qradarApi: 'Team' } })`,
  app: `manual().node('Post', 'slack@2.3', { text: (item) => 'a' }).set('Use', (item) => ({ at: item.channel, by: item.message.user }))`,
  operationOfApp: `manual().node('Find', 'gmail@2.1', { resource: 'label', operation: 'getAll' }).set('Use', (item) => ({ name: item.name }))`,
  otherForm: `manual().node('Find', 'gmail@2.1', { operation: 'getAll', simple: false }).set('Use', (item) => ({ body: item.html }))`,
  declared: `manual().node('Post', 'slack@2.3', {}, { returns: 'unknown' }).set('Use', (item) => ({ any: item.unlisted }))`,
  ownColumns: `manual().node('Find', 'supabase@1', { operation: 'getAll' }).set('Use', (item) => ({ any: item.price }))`,
  community: `manual().node('Post', untyped('n8n-nodes-x.y', 1), {}, { credentials: { xApi: 'Team' } })`,
};

/** The route, what tsc says, and what build says. */
const WRONG = {
  invalidBranch: [
    SOUND.validOutput.replace("('false').on('true')", "('true').on('false')"),
    /'score' does not exist/,
  ],
  untested: [
    `checked().set('Use', (_, $) => ({ score: $('Validate').record.score }))`,
    /'score' does not exist/,
  ],
  otherVerdict: [
    `checked().validate('Again', record).filter('Valid', (item) => item.valid).set('Use', (_, $) => ({ score: $('Validate').record.score }))`,
    /'score' does not exist/,
  ],
  chainTypo: [
    SOUND.chain.replace('output.score', 'output.scroe'),
    /'scroe' does not exist/,
    /no field "scroe"/,
  ],
  agentTypo: [SOUND.agent.replace('output.tags', 'output.tgas'), /'tgas' does not exist/, /no field "tgas"/],
  credentialTypo: [
    SOUND.credential.replace('OAuth2', 'Oauth2'),
    /'slackOauth2Api' does not exist/,
    /no credential type "slackOauth2Api": it has slackApi/,
  ],
  chosenCredentialTypo: [
    SOUND.anyCredential.replace('{ qradarApi', '{ qradrApi'),
    undefined,
    /no credential type "qradrApi"/,
  ],
  appTypo: [
    SOUND.app.replace('item.channel', 'item.chanel'),
    /'chanel' does not exist.*Did you mean 'channel'/,
  ],
  otherResource: [SOUND.operationOfApp.replace('item.name', 'item.threadId'), /'threadId' does not exist/],
  parameter: [
    `manual().node('Post', 'slack@2.3', { operation: 'post', txet: 'a' })`,
    /'txet' does not exist/,
    /no parameter "txet"/,
  ],
  option: [
    `manual().node('Post', 'slack@2.3', { otherOptions: { mrkdown: true } })`,
    /'mrkdown' does not exist/,
  ],
  choice: [
    `manual().node('Get', 'httpRequest@4.2', { options: { response: { response: { responseFormat: 'xml' } } } })`,
    /"xml"/,
  ],
  operation: [`manual().node('Send', 'gmail@2.1', { operation: 'snd' })`, /"snd"/],
  tool: [
    `manual().node('Ask', 'agent@2.2', {}, { model, tools: [subNode('T', 'gmailTool@2.1', { operation: 'getAll', limit: 'a' })] })`,
    /'string' is not assignable/,
  ],
};

test('sound routes pass tsc and build, each mistake is caught, and no error names a generated type', () => {
  const routes = [...Object.entries(SOUND), ...Object.entries(WRONG).map(([name, [route]]) => [name, route])];
  const cwd = folderWith(
    Object.fromEntries(
      routes.map(([name, route]) => [
        `templates/${name}.ts`,
        `${HEAD}export default workflow('A', ${route});`,
      ]),
    ),
  );
  const errors = typeErrorsIn(cwd);
  const built = flowlatch(['build', '--no-lint'], { cwd });
  for (const name of Object.keys(SOUND)) {
    expect.soft(errors[name], name).toBeUndefined();
    expect.soft(built.stdout).toContain(`Built workflows/${name}.json`);
  }
  for (const [name, [, byCompiler = /^/, byBuild = /^/]] of Object.entries(WRONG)) {
    expect.soft(errors[name] ?? '', name).toMatch(byCompiler);
    expect.soft(built.stderr, name).toMatch(byBuild);
  }
  expect(Object.values(errors).join('\n')).not.toMatch(/\b[PT]\d+\b/);
}, 60_000);
