import { refusalOf } from '../../common/user-error.ts';
import { print, tell } from '../output.ts';
import { repeatOnChange } from '../watch.ts';
import { Reader, SCENARIO_NAME } from './load.ts';
import { test, type TestOptions } from './test.ts';

const CLEAR_SCREEN = '\u001B[2J\u001B[H';

/** Tests again whenever a file that was read changes, or a scenario file appears. */
export function watchTests(paths: readonly string[], options: TestOptions): Promise<never> {
  let rounds = 0;
  return repeatOnChange(
    paths,
    (path) => SCENARIO_NAME.test(path),
    async () => {
      if (rounds++ > 0 && process.stdout.isTTY) print(CLEAR_SCREEN);
      const reader = new Reader();
      await test(paths, options, reader).catch((error: unknown) => {
        if (refusalOf(error) === undefined) throw error;
        tell(`error: ${refusalOf(error)}`);
      });
      return [...paths, ...reader.paths];
    },
  );
}
