import { triage } from 'flowlatch';
import { inbox } from './inbox.ts';

export default triage({
  ...inbox,
  name: 'Hardened triage',
  tables: { candidates: 'Triage candidates', review: 'Triage review' },
});
