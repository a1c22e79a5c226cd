// Holds one workflow against a rubric.
import { groupBy } from '../common/group-by.ts';
import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { nodesAfter, reach } from '../export/graph.ts';
import { triggerOf } from '../run/start.ts';
import { bindingIn, evidenceOf, faultsOf, mayForbid, type Evidence, type Fault } from './checks.ts';
import { fromFirstModel, typedFieldsOf } from './places.ts';
import { filled, recordIn, valuesFor } from './record.ts';
import { OutOfTime, type Outcome, type Rehearsal } from './rehearsal.ts';
import type { ShownRun } from './result.ts';
import { isUnclear, mayBe } from './roles.ts';
import type { Case, Check } from './rubric/rubric.ts';
import { ruleRemarks } from './rules.ts';
import { levelOf, type Findings } from './score.ts';
import { rowPatternsIn, type Binding } from './tables.ts';
import { criterionOf, type Remark } from './topics.ts';
import type { Trace } from './trace.ts';

/** Nothing in it is masked yet. */
export interface Judgement extends Findings {
  /** The run of the first scenario, if there was one. */
  readonly first?: ShownRun;
}

/** `trace` is an execution of this workflow. It settles its scenario if our own run cannot. */
export async function judge(rehearsal: Rehearsal, trace?: Trace): Promise<Judgement> {
  const { rubric, workflow } = rehearsal;
  const rules = rubric.criteria.filter(({ rule }) => rule && rule !== 'leaked-credential');
  let ruled = rules.flatMap((criterion) => ruleRemarks(workflow, criterion));
  let ran = await new Examination(rehearsal).ofRuns();
  const isOpen = ({ topic }: Remark): boolean => topic === 'cannot-run';
  if (trace && !trace.shortfall && [...ruled, ...ran.remarks].some(isOpen)) {
    if (ran.remarks.some(isOpen)) ran = new Examination(rehearsal).ofTrace(trace);
    ruled = ruled.map((remark) => (isOpen(remark) ? { ...remark, level: 'note' } : remark));
  }
  // What a rule has said of a loop or a node, a run need not say again.
  const isSaid = ({ topic, node }: Remark): boolean =>
    ruled.some(
      (earlier) =>
        levelOf(rubric, earlier) !== 'note' &&
        (topic === 'endless-run'
          ? earlier.topic.endsWith('-loop')
          : topic === 'cannot-run' && earlier.node === node),
    );
  return { ...ran, remarks: [...ruled, ...ran.remarks.filter((remark) => !isSaid(remark))] };
}

interface Found extends Remark {
  readonly field?: string;
  readonly run: ShownRun;
}

export class Examination {
  readonly #rehearsal: Rehearsal;
  readonly #bindings: Map<string, Binding>;
  readonly #found: Found[] = [];
  readonly #status = new Map<string, 'passed' | 'failed' | 'undecided' | 'skipped'>();
  readonly #values = new Map<Case, JsonObject>();
  #first: ShownRun | undefined;

  constructor(rehearsal: Rehearsal) {
    this.#rehearsal = rehearsal;
    this.#bindings = new Map(rehearsal.namedTables);
  }

  async ofRuns(): Promise<Judgement> {
    const rehearsal = this.#rehearsal;
    const { rubric, workflow } = rehearsal;
    if (!triggerOf(workflow))
      return this.#judgement('undecided', {
        topic: 'cannot-run',
        message: 'the workflow has no trigger to start from',
      });
    try {
      const [first] = rubric.cases as [Case];
      if (rubric.record ?? rubric.standIns)
        await rehearsal.prepare(filled(first.setup, this.#valuesOf(first)));
      // Those were worked out before the student's record was known.
      this.#values.clear();
      for (const one of rubric.cases) {
        if (
          one.checks.every(({ needs }) =>
            needs.some((id) => this.#status.has(id) && this.#status.get(id) !== 'passed'),
          )
        ) {
          for (const check of one.checks) this.#isDue(check);
          continue;
        }
        const outcome = await this.#run(one);
        const run = { ...outcome, given: this.#nameOf(one) };
        this.#first ??= run;
        const { error } = outcome;
        if (error?.kind === 'limit') {
          const message = `with ${run.given}, ${error.message}, and was stopped at "${error.node}"`;
          const topic = outcome.guessed.length > 0 ? 'cannot-run' : 'endless-run';
          return this.#judgement(topic === 'cannot-run' ? 'undecided' : 'skipped', {
            topic,
            message,
            node: error.node,
            run,
          });
        }
        for (const table of one === first ? Object.keys(rubric.columns) : []) await this.#learn(table);
        this.#examine(one, this.#evidence(one, outcome), run);
      }
      return this.#judgement('passed');
    } catch (error) {
      if (!(error instanceof OutOfTime || error instanceof UserError)) throw error;
      return this.#judgement('undecided', {
        topic: error instanceof OutOfTime ? 'over-limit' : 'cannot-run',
        message: error.message,
      });
    }
  }

  /** The checks of other scenarios cannot be made on a trace. Only those with points leave the result open. */
  ofTrace({ outcome, record }: Trace): Judgement {
    const { rubric } = this.#rehearsal;
    const one = rubric.cases.find(({ trace }) => trace)!;
    const evidence = (): Evidence => ({ ...this.#evidence(one, outcome, record), hasPrompt: () => false });
    for (const table of Object.keys(rubric.columns)) this.#bind(one, table, outcome, evidence());
    this.#first = { ...outcome, given: this.#nameOf(one) };
    this.#examine(one, evidence(), this.#first);
    const { remarks, open, first } = this.#judgement('undecided');
    const isShort = rubric.criteria.some(({ id, points }) => points && open.get(id) === 'undecided');
    const short = { topic: 'cannot-run', message: 'its execution shows only one of the scenarios' };
    return { open, first, remarks: isShort ? [...remarks, short] : remarks };
  }

  #valuesOf(one: Case, record = this.#rehearsal.record): JsonObject {
    const { cells, record: changes } = one;
    if (this.#values.has(one)) return this.#values.get(one)!;
    const own = valuesFor(this.#rehearsal.rubric, record);
    const values = changes ? { ...own, ...filled(changes, own) } : own;
    return this.#values.set(one, { ...values, ...filled(cells, values) }).get(one)!;
  }

  #nameOf(one: Case): string {
    return filled(` ${one.name}`, this.#valuesOf(one)).trim();
  }

  #run(one: Case): Promise<Outcome> {
    const changes =
      one.record && filled(one.record, valuesFor(this.#rehearsal.rubric, this.#rehearsal.record));
    return this.#rehearsal.run(filled(one.setup, this.#valuesOf(one)), changes);
  }

  #evidence(one: Case, outcome: Outcome, record = this.#rehearsal.record): Evidence {
    const { rubric, workflow, places, pick } = this.#rehearsal;
    const hasPrompt = (node: string): boolean => !places.get(node)?.field;
    const scene = {
      rubric,
      workflow,
      setup: one.setup,
      outcome,
      bindings: this.#bindings,
      record: record ?? {},
      pick,
      hasPrompt,
    };
    return evidenceOf(scene, this.#valuesOf(one, record));
  }

  /** Finds the student's table in the first few scenarios that want a row in it, which may come later. */
  async #learn(table: string): Promise<void> {
    const wanting = this.#rehearsal.rubric.cases.filter(({ checks }) =>
      checks.some(({ expect }) => rowPatternsIn(expect, table).length > 0),
    );
    for (const one of wanting.slice(0, 3)) {
      const outcome = await this.#run(one);
      if (outcome.error?.kind === 'limit' || this.#bind(one, table, outcome, this.#evidence(one, outcome)))
        break;
    }
  }

  #bind(one: Case, table: string, { rows }: Outcome, evidence: Evidence): boolean {
    const isWanted = one.checks.some(({ expect }) => rowPatternsIn(expect, table).length > 0);
    const binding = isWanted && bindingIn(one, table, rows, evidence);
    if (binding) this.#bindings.set(table, binding);
    return !!binding;
  }

  #isDue({ id, needs }: Check): boolean {
    const unmet = needs
      .map((need) => this.#status.get(need) ?? 'passed')
      .filter((status) => status !== 'passed');
    if (unmet.length > 0)
      this.#mark(id, unmet.every((status) => status === 'undecided') ? 'undecided' : 'skipped');
    return unmet.length === 0;
  }

  /** A check that is made several times keeps its worst result. */
  #mark(id: string, status: (typeof WORST_LAST)[number]): void {
    if (WORST_LAST.indexOf(status) >= WORST_LAST.indexOf(this.#status.get(id) ?? 'passed'))
      this.#status.set(id, status);
  }

  #examine({ checks }: Case, evidence: Evidence, run: ShownRun): void {
    const { unsupported } = evidence.outcome;
    for (const check of checks) {
      if (!this.#isDue(check)) continue;
      const { id } = check;
      const faults: Fault[] = unsupported
        ? [{ key: '', node: unsupported.node, message: `the run gets as far as "${unsupported.node}"` }]
        : faultsOf(check, evidence);
      const doubts = faults.map((fault) =>
        unsupported
          ? `flowlatch does not model ${unsupported.feature}`
          : this.#doubtAbout(fault, check, evidence.outcome),
      );
      const suspect = faults.length === 0 && this.#suspectOf(check, evidence);
      if (suspect) {
        faults.push({ key: 'skips', node: suspect, message: `"${suspect}" runs` });
        doubts.push('flowlatch cannot tell whether it does what this case forbids');
      }
      const sure = faults.filter((_, at) => !doubts[at]);
      this.#mark(id, faults.length === 0 ? 'passed' : sure.length > 0 ? 'failed' : 'undecided');
      for (const { message, node, field, fix } of sure)
        this.#found.push({ topic: id, message, node, field, fix, run });
      if (faults[0] && sure.length === 0 && criterionOf(evidence.rubric.criteria, id).level !== 'note') {
        const node = unsupported?.node ?? evidence.outcome.guessed[0] ?? faults[0].node;
        this.#found.push({
          topic: 'cannot-run',
          message: `${faults[0].message}, but ${doubts[0]}`,
          node,
          run,
        });
      }
    }
  }

  /** A node of which it is not known what it does, and that may have done what the check forbids. */
  #suspectOf(check: Check, evidence: Evidence): string | undefined {
    if (!check.expect.skips && !check.never) return undefined;
    const { workflow, called } = this.#rehearsal;
    return [workflow, ...called]
      .flatMap(({ steps }) => steps)
      .find((node) => isUnclear(node) && mayForbid(check, node, evidence))?.name;
  }

  /** A failure that may come from how we ran the workflow is a person's to judge. */
  #doubtAbout(
    { key, field, missing, isPlain }: Fault,
    { expect }: Check,
    outcome: Outcome,
  ): string | undefined {
    const { rubric, workflow, places, record, opening, guessesInput } = this.#rehearsal;
    if (isPlain || outcome.isReal) return undefined;
    const unclear =
      missing &&
      workflow.steps.find(
        (node) => mayBe(rubric, missing, node) && outcome.sent.some((call) => call.node === node.name),
      );
    if (unclear) return `flowlatch cannot tell whether "${unclear.name}" is one`;
    const reachable = [...reach([triggerOf(workflow)!], nodesAfter)].filter(({ name }) =>
      places.has(name),
    ).length;
    const lacksModels = key === 'modelCalls' && reachable > 0 && reachable < Number(expect.modelCalls);
    if (lacksModels) return undefined;
    if (guessesInput && opening.length > 0 && !recordIn(rubric, opening.slice(1)))
      return 'its input comes from a trigger that has no pinned data';
    // What comes before the first model can change the record, and not what becomes of a reply.
    const later = fromFirstModel(workflow, places);
    const guessed = outcome.guessed.find(
      (name) => later.has(name) || !record || field !== undefined || key === 'status',
    );
    if (guessed) return `flowlatch had to guess what "${guessed}" gives`;
    for (const [name, { field }] of places) {
      const typed = field ? typedFieldsOf(workflow.byName.get(name)!) : [];
      if (typed.filter(([, value]) => value === typed.find(([one]) => one === field)?.[1]).length > 1)
        return `"${name}" has a reply typed into several fields, and flowlatch can replace only one`;
    }
    return undefined;
  }

  /** `rest` is what becomes of the checks that were not reached. One cause is told once, with the runs that show it. */
  #judgement(rest: 'passed' | 'undecided' | 'skipped', ...more: Remark[]): Judgement {
    const causes = groupBy(this.#found, ({ topic, node, field }) => JSON.stringify([topic, node, field]));
    const remarks = [...causes.values()].map(([first, ...others]): Remark => {
      const alike = others.filter(({ message }) => message === first!.message);
      const given = [...new Set([first!, ...alike].map(({ run }) => run.given))];
      const [named, ...further] = given.filter(
        (_, at) => at === 0 || given.slice(0, at + 1).join().length < LONGEST_LIST,
      );
      const rest = given.length - further.length - 1;
      const also = [
        ...further.map((name) => `with ${name}`),
        ...(rest > 0 ? [`in ${rest} more of the runs`] : []),
      ];
      return {
        ...first!,
        message: `with ${named}, ${first!.message}${also.length > 0 ? ` (also ${also.join('; ')})` : ''}`,
      };
    });
    const open = new Map<string, 'undecided' | 'skipped'>();
    for (const { id, rule } of this.#rehearsal.rubric.criteria) {
      const status = this.#status.get(id) ?? (rule ? 'passed' : rest);
      if (status === 'undecided' || status === 'skipped') open.set(id, status);
    }
    return { remarks: [...remarks, ...more], open, first: this.#first };
  }
}

const WORST_LAST = ['passed', 'skipped', 'undecided', 'failed'] as const;
const LONGEST_LIST = 160;
