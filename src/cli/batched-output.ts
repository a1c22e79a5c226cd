const BATCH = 1 << 16;

/** Prints results in few writes. It waits for a slow reader, so that a long report never piles up in memory. */
export function batchedOutput(): { add(text: string): Promise<void>; flush(): Promise<void> } {
  let batch = '';
  const flush = (): Promise<void> =>
    new Promise((written) => {
      process.stdout.write(batch, () => written());
      batch = '';
    });
  return {
    flush,
    async add(text) {
      batch += text;
      if (batch.length >= BATCH) await flush();
    },
  };
}
