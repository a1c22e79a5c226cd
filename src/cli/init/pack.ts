import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import manifest from '../../../package.json' with { type: 'json' };

/** What npm packs whatever `files` says. */
const ALWAYS = ['README.md', 'LICENSE'];

/** The files in a folder, however deep, as paths from it with forward slashes. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}

/** This package as a tarball that npm installs. `npm pack` would try to build it, which an installed copy cannot do. */
export function packed(root: string): Uint8Array {
  const files = [...new Set([...ALWAYS, ...manifest.files])]
    .filter((entry) => existsSync(join(root, entry)))
    .flatMap((entry) =>
      statSync(join(root, entry)).isFile()
        ? entry
        : filesIn(join(root, entry)).map((path) => `${entry}/${path}`),
    )
    .map((path) => ({ name: `package/${path}`, data: readFileSync(join(root, path)) }));
  // Its scripts build it from source, and npm would ask the user to allow them.
  const own = {
    name: 'package/package.json',
    data: JSON.stringify({ ...manifest, scripts: undefined }, null, 2),
  };
  // With one time for all files, the same package gives the same bytes, and so the same digest in a lock file.
  return gzipSync(createTar([own, ...files], { attrs: { mtime: Date.UTC(2000, 0) } }));
}
