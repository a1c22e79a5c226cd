/** The lesson's words in a validator's `reason`. */
export const REASONS = {
  valid: 'OK',
  notAnObject: 'response must be one JSON object',
  wrongKeys: 'fields must match the contract exactly',
  notCopied: (field: string): string => `${field} must match the source`,
  notForProfile: (field: string): string => `${field} is not allowed for this profile`,
} as const;
