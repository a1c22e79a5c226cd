/** Why V8 refuses a text as JSON, in the words of the Node that n8n runs on, which adds the line and column. */
export function jsonErrorOf(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /at position (\d+)$/.exec(message)?.[1];
    if (position === undefined) return message;
    const lines = text.slice(0, Number(position)).split(/\r\n?|\n/);
    return `${message} (line ${lines.length} column ${lines.at(-1)!.length + 1})`;
  }
}
