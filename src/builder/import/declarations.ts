import * as dsl from '../index.ts';
import { Source } from './source.ts';

/** JavaScript's own words, and those that the loader declares around a template. */
const RESERVED = `arguments async await break case catch class const continue debugger default delete do else enum eval export
exports extends false finally for function if implements import in instanceof interface let module new null package private
protected public require return static super switch this throw true try typeof undefined var void while with yield
jitiImport`;

/** The constants of a source file, in order. */
export class Declarations {
  readonly all: { readonly name: string; readonly source: Source }[] = [];
  readonly #taken = new Set([...RESERVED.split(/\s/), ...Object.keys(dsl), 'item', 'batch']);
  /** The last number that each name was given. */
  readonly #counts = new Map<string, number>();
  readonly #shared = new Map<string, Source>();

  /** Declares a constant that is named after `hint`, and gives its name. */
  add(hint: string, source: Source): Source {
    const wanted = camelCase(hint);
    let name = wanted;
    while (this.#taken.has(name)) {
      this.#counts.set(wanted, (this.#counts.get(wanted) ?? 1) + 1);
      name = wanted + this.#counts.get(wanted);
    }
    this.#taken.add(name);
    this.all.push({ name, source });
    return new Source(name);
  }

  /** Like `add`, but the same source is declared only once. */
  share(hint: string, source: Source): Source {
    if (!this.#shared.has(source.text)) this.#shared.set(source.text, this.add(hint, source));
    return this.#shared.get(source.text)!;
  }
}

const MOST_WORDS = 5;

function camelCase(hint: string): string {
  const unaccented = hint.normalize('NFKD').replace(/[\p{M}'’]/gu, '');
  const words = (unaccented.match(/[A-Za-z\d]{1,30}/g) ?? []).slice(0, MOST_WORDS);
  if (!/^[A-Za-z]/.test(words[0] ?? '')) words.unshift('step');
  return words
    .map((word) => word.replace(/(?<=[A-Z])[A-Z]+(?![a-z])/g, (capitals) => capitals.toLowerCase()))
    .map((word, at) => (at === 0 ? word[0]!.toLowerCase() : word[0]!.toUpperCase()) + word.slice(1))
    .join('');
}
