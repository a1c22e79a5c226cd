import { js, triage } from 'flowlatch';
import { inbox } from './inbox.ts';

export default triage({
  ...inbox,
  name: 'Triage with approval',
  tables: { candidates: 'Approval candidates', review: 'Approval review' },
  approval: {
    hours: 48,
    act: (approved) =>
      approved.node('Open Ticket', 'httpRequest@4.2', {
        method: 'POST',
        url: 'https://tickets.example.com/new',
        sendBody: true,
        specifyBody: 'json',
        jsonBody: (item) => js`JSON.stringify(${item.record})`,
      }),
  },
});
