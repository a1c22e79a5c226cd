import { fromSketch } from '../../src/nodes/sketch.ts';

const node = (name: string, type: string, typeVersion: number, parameters: object = {}) => ({
  name,
  type: type.includes('.') ? type : `n8n-nodes-base.${type}`,
  typeVersion,
  position: [0, 0],
  parameters,
});
const to = (...names: string[]) => ({ main: names.map((name) => [{ node: name, type: 'main', index: 0 }]) });

/** A webhook, a lookup, a model, and a message to the team if the ticket is urgent. */
export const TICKETS = JSON.stringify({
  name: 'Tickets',
  settings: { executionOrder: 'v1' },
  nodes: [
    node('Ticket', 'webhook', 2, { path: 'ticket', httpMethod: 'POST' }),
    node('Find Customer', 'httpRequest', 4.2, { url: '=https://crm.example.com/{{ $json.body.id }}' }),
    node('Model', '@n8n/n8n-nodes-langchain.lmChatOpenAi', 1.2, { options: { temperature: 0.2 } }),
    node('Classify', '@n8n/n8n-nodes-langchain.chainLlm', 1.7, {
      promptType: 'define',
      text: "=Plan {{ $json.plan }}: {{ $('Ticket').item.json.body.text }}",
    }),
    node('Parse', 'code', 2, { jsCode: 'return { json: JSON.parse($input.first().json.text) };' }),
    node('Urgent?', 'if', 2.2, {
      conditions: {
        options: { version: 2, caseSensitive: true, typeValidation: 'strict' },
        combinator: 'and',
        conditions: [
          {
            leftValue: '={{ $json.urgent }}',
            rightValue: '',
            operator: { type: 'boolean', operation: 'true', singleValue: true },
          },
        ],
      },
    }),
    node('Tell Team', 'slack', 2.3, {
      select: 'channel',
      channelId: { __rl: true, mode: 'name', value: 'support' },
      text: "=Urgent: {{ $('Ticket').item.json.body.id }} for {{ $json.team }}",
    }),
    node('Leave', 'noOp', 1),
  ],
  connections: {
    Ticket: to('Find Customer'),
    'Find Customer': to('Classify'),
    Model: { ai_languageModel: [[{ node: 'Classify', type: 'ai_languageModel', index: 0 }]] },
    Classify: to('Parse'),
    Parse: to('Urgent?'),
    'Urgent?': to('Tell Team', 'Leave'),
  },
});

/** An agent with one tool, behind a webhook that gets its reply. */
export const AGENT = JSON.stringify(
  fromSketch({
    nodes: {
      Ticket: { type: 'webhook', parameters: { path: 'ask', responseMode: 'responseNode' } },
      Model: 'lmChatOpenAi',
      'Find Order': {
        type: 'httpRequestTool',
        parameters: {
          toolDescription: 'Finds an order.',
          url: "=https://shop.example.com/{{ $fromAI('order') }}",
        },
      },
      Agent: { type: 'agent', parameters: { promptType: 'define', text: '={{ $json.body.text }}' } },
      Respond: 'respondToWebhook',
    },
    routes: ['Model > Agent', 'Find Order > Agent', 'Ticket > Agent > Respond'],
  }),
);

export const AGENT_SCENARIO = `workflow: agent.json
scenarios:
  - name: looks it up
    input: { body: { text: Where is A-1 } }
    replies: [{ tool: Find Order, input: { order: A-1 } }, Shipped]
    answers: { Find Order: [{ state: shipped }] }
    expect:
      sent: [{ node: Find Order, parameters: { url: { contains: /A-1 } } }]
      response: { status: 200, body: { output: Shipped } }
`;

/** The first scenario starts on line 7. */
export const HEAD = `workflow: tickets.json
defaults:
  input: { body: { id: T-1, text: The site is down } }
  replies: ['{"team": "product", "urgent": true}']
  answers: { Find Customer: [{ plan: gold }] }
scenarios:
`;
