import { clearLine, cursorTo } from 'node:readline';
import { tell } from '../output.ts';

const QUIET_MS = { terminal: 100, log: 5000 };

/** One line that a terminal rewrites, or a line now and then in a log. */
export class Progress {
  private shownAt: number;
  private isOnScreen = false;

  /** A job that is known to be slow shows at once, and any other only when it turns out to be. */
  constructor(isSlow: boolean) {
    this.shownAt = isSlow ? -Infinity : performance.now() + 1000;
  }

  show(text: string): void {
    const { stderr } = process;
    if (performance.now() - this.shownAt < QUIET_MS[stderr.isTTY ? 'terminal' : 'log']) return;
    this.shownAt = performance.now();
    if (!stderr.isTTY) return tell(text);
    this.clear();
    stderr.write(text);
    this.isOnScreen = true;
  }

  clear(): void {
    if (!this.isOnScreen) return;
    cursorTo(process.stderr, 0);
    clearLine(process.stderr, 0);
    this.isOnScreen = false;
  }
}
