// Adding guards to a large package takes many seconds, and most packages never meet a field. So a template first runs
// with its packages as they are, and once more, with guards in them, if one did.

/** Of the template that is running. */
let run = { hasPackage: false, metField: false };

export function notePackage(): void {
  run.hasPackage = true;
}

/** Code without guards was handed a field. */
export function noteUnguardedUse(): void {
  run.metField = true;
}

const PACKAGE_FRAME =
  /node_modules[\\/](?!flowlatch[\\/]|jiti[\\/]|.*node_modules)((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** The first of a template's packages that some lines of a stack trace are in. */
export function packageIn(stack: string): string | undefined {
  return PACKAGE_FRAME.exec(stack)?.[1];
}

/** For the DSL to call as it makes a field or a node, which may be at the request of a package. */
export function noteCaller(): void {
  if (run.hasPackage) run.metField ||= packageIn(new Error().stack!) !== undefined;
}

export async function guardingPackagesIfNeeded<Result>(
  runTemplate: (guardsPackages: boolean) => Promise<Result>,
): Promise<Result> {
  run = { hasPackage: false, metField: false };
  const first = runTemplate(false);
  await Promise.allSettled([first]);
  const { hasPackage, metField } = run;
  run.hasPackage = false;
  return hasPackage && metField ? runTemplate(true) : first;
}
