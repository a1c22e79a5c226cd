import type { Reporter, Surroundings } from './findings-reporter.ts';

/** The formats of `lint`. Each loads only when it is chosen. */
export const FORMATS = {
  text: async () => (await import('./findings-text.ts')).textReporter,
  json: async () => (await import('./findings-json.ts')).jsonReporter,
  sarif: async () => (await import('./findings-sarif.ts')).sarifReporter,
  github: async () => (await import('./findings-github.ts')).githubReporter,
  junit: async () => (await import('./findings-junit.ts')).junitReporter,
  html: async () => (await import('./lint-html.ts')).htmlReporter,
} satisfies Record<string, () => Promise<(surroundings: Surroundings) => Reporter>>;

export type Format = keyof typeof FORMATS;
