import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromSketch, type Sketch } from '../../src/nodes/sketch.ts';
import { ROOT } from './measure.ts';

export const LAB = join(ROOT, 'workflows/lab.json');

const range = (length: number): number[] => Array.from({ length }, (_, at) => at);

/** Copies of the lesson's workflow. Each has its own names and so its own code, and nothing is shared. */
function variants(count: number): string[] {
  const lab = readFileSync(LAB, 'utf8');
  return range(count).map((at) =>
    lab
      .replaceAll('Attempt', `Try ${at}`)
      .replaceAll('Synthetic Input', `Input ${at}`)
      .replaceAll('"jsCode": "', `$&// ${at}\\n`),
  );
}

/** Makes inputs of any size in a folder, and gives their paths. */
export class Inputs {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  file(name: string, text: string): string {
    writeFileSync(join(this.#folder, name), text);
    return join(this.#folder, name);
  }

  students(count: number): string {
    const folder = join(this.#folder, `${count} exports`);
    mkdirSync(folder, { recursive: true });
    variants(count).forEach((text, at) => writeFileSync(join(folder, `student-${at}.json`), text));
    return folder;
  }

  /** The same in one file, as n8n exports a whole instance. */
  instance(count: number): string {
    return this.file(`instance of ${count}.json`, `[${variants(count).join()}]`);
  }

  /** A model whose reply passes through a chain of Edit Fields into a table. */
  chain(length: number, field = 'text'): string {
    const step = (at: number): Sketch['nodes'][string] => ({
      type: 'set',
      parameters: {
        assignments: {
          assignments: [{ name: 'text', type: 'string', value: `={{ $json.${field} + ${at} }}` }],
        },
      },
    });
    return this.#afterModel(
      `chain of ${length} ${field}.json`,
      Object.fromEntries(range(length).map((at) => [`Step ${at}`, step(at)])),
    );
  }

  /** A model whose reply passes through one long Code node into a table. */
  code(lines: number): string {
    const body = range(lines).map((at) => `const part${at} = $json.text.slice(${at}).trim() || 'none';`);
    const parameters = {
      mode: 'runOnceForEachItem',
      jsCode: [...body, 'return { text: part0 };'].join('\n'),
    };
    return this.#afterModel(`${lines} lines.json`, { Code: { type: 'code', parameters } });
  }

  #afterModel(name: string, middle: Sketch['nodes']): string {
    const table = { __rl: true, mode: 'name', value: 'Notes' };
    const nodes = {
      Start: 'manualTrigger',
      Model: 'lmChatOpenAi',
      Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Summarise {{ $json.source }}' } },
      ...middle,
      Save: {
        type: 'dataTable',
        parameters: {
          dataTableId: table,
          columns: {
            mappingMode: 'defineBelow',
            value: { text: '={{ $json.text }}' },
            schema: [{ id: 'text', type: 'string' }],
          },
        },
      },
    };
    const routes = ['Model > Ask', ['Start', 'Ask', ...Object.keys(middle), 'Save'].join(' > ')];
    return this.file(name, JSON.stringify(fromSketch({ nodes, routes }), null, 2));
  }
}
