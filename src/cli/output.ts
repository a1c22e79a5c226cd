import { styleText } from 'node:util';
import { plain, printable, printableJson, type Paint } from '../report/terminal.ts';

/** 0: nothing to object to. 1: an error finding, a failed run or check, a stale build. 2: the job could not be done. */
export const EXIT = { ok: 0, rejected: 1, trouble: 2 } as const;

/** Raises the exit code, and never lowers it. */
export function exitWith(code: (typeof EXIT)[keyof typeof EXIT]): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
}

/** Results. */
export function print(text: string): void {
  process.stdout.write(text);
}

export function printJson(report: object): void {
  print(`${printableJson({ version: 1, ...report }, 2)}\n`);
}

/** Everything that is not a result: progress, advice and errors. */
export function tell(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

/** As a diff driver, the output goes to git's pager, which shows colour. */
const showsColour = process.stdout.isTTY
  ? process.stdout.hasColors()
  : !!process.env.GIT_PAGER_IN_USE && !process.env.NO_COLOR;

export const paint: Paint = showsColour
  ? (style, text) => styleText(style, text, { validateStream: false })
  : plain;
