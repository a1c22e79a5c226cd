import { contract } from 'flowlatch';
import { z } from 'zod';

const categories = {
  lab_paper: ['relevant', 'not_relevant', 'needs_review'],
  company_email: ['procurement', 'delivery', 'needs_review'],
} as const;

export const record = contract(
  z.object({
    item_id: z.string(),
    summary: z.string().min(20).max(240).describe('a single sentence that states only facts'),
    category: z.enum(Object.values(categories).flat()),
    review_required: z.boolean().describe('true if the evidence is absent or unclear'),
  }),
  {
    copied: ['item_id'],
    byProfile: { category: categories },
    rules: [
      {
        when: { category: 'needs_review' },
        require: { review_required: true },
        reason: 'needs_review category requires human review',
      },
    ],
  },
);

export const whenUnsure = 'In doubt, choose needs_review and make review_required true.';
