/** Messages are written to follow a colon in the terminal. One that starts with code or a name keeps its spelling. */
export function sentence(text: string): string {
  return text.replace(/^(?!flowlatch)[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
}
