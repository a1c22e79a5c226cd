const MB = 2 ** 20;

/** The largest public export has 1.2 MB, so honest work stays far below these. */
export const LIMITS = {
  /** One export or trace, in bytes. */
  file: 16 * MB,
  /** All that is read and unpacked for one student, in bytes. */
  upload: 64 * MB,
  /** The values in one student's JSON. An empty list takes three bytes in a file, and a hundred in memory. */
  values: 1_000_000,
  /** One student's files and folders. */
  entries: 500,
  /** The workflows that are judged for one student. */
  workflows: 20,
  /** Zips inside one another. */
  nesting: 4,
  /** The entries of a whole class's zip. */
  classEntries: 100_000,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
