import { Command, Option } from 'commander';
import type { GradeOptions } from '../grade/grade.ts';

const EXAMPLES = `
Examples:
  flowlatch grade submissions.zip --out results
  flowlatch grade submissions.zip --gradebook grades.csv --out results
  flowlatch grade my-workflow.json
  flowlatch grade /autograder/submission --student Submission --out /autograder/results`;

export default new Command('grade')
  .description("check a class's uploads, or your own, against a rubric")
  .argument('<path...>', "a Moodle or Canvas download, a class folder or zip, or one student's file")
  .option('--rubric <file>', "grade by this rubric, and not by the lesson's exit check")
  .option('--strict', 'fail what is otherwise a note')
  .option('--out <dir>', 'write a gradebook, feedback for each student and a class report there')
  .option(
    '--gradebook <file>',
    "fill in Moodle's grading worksheet or Canvas's gradebook, and zip the feedback",
  )
  .option('--column <heading>', "the gradebook's column for the grade, such as a Canvas assignment's title")
  .option('--overwrite', 'replace the grades that the gradebook already has')
  .option('--student <name>', 'take all the files as the work of this one student')
  .addOption(
    new Option('--format <name>', 'how to print the results').choices(['text', 'json']).default('text'),
  )
  .addHelpText('after', EXAMPLES)
  .action(async (paths: string[], options: GradeOptions) => {
    const { gradeClass } = await import('../grade/grade.ts');
    await gradeClass(paths, options);
  });
