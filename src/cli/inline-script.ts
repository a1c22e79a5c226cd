import { createHash } from 'node:crypto';

/** Code as it can stand in a `<script>`, with its hash for a content security policy. */
export function inlineScript(source: string): { code: string; hash: string } {
  // The HTML parser would end the script at the first of these, or miss its end after the second.
  const code = source.replace(/<(?=\/script|!--)/gi, '\\x3C');
  return { code, hash: createHash('sha256').update(code).digest('base64') };
}
