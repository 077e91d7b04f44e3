import { type Command, Option } from 'commander';
import { printable, printableLines } from '../../../protocol/text.ts';
import { YES_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { connect } from '../connect.ts';
import { count, show, warn } from '../output.ts';
import { commentTable } from '../review/text.ts';
import { comparisonTable } from '../task-text.ts';
import { subcommand } from '../tasks.ts';

/** The commands that help the user to judge a task's work. */
export function judgingCommands(task: Command): void {
  subcommand(task, 'review', '<task>', "have another agent read a task's diff; its findings become line comments")
    .requiredOption('--by <agent>')
    .action(async (reference: string, options) => {
      const { api } = await connect();
      const review = await api.tasks.reviewBy({ task: reference, agent: options.by, env: here().env });
      const { comments, remarks } = review;
      const findings = comments.map((comment) => ({ ...comment, lastLine: comment.line }));
      show(review, options, () =>
        [
          comments.length > 0 ? commentTable(findings) : 'It made no line comments.',
          ...(remarks ? [printableLines(remarks)] : []),
        ].join('\n\n'),
      );
      if (comments.length > 0 && !options.json)
        warn(
          '`paddock review send --task TASK` sends them, and `paddock review comments --task TASK --delete ID` drops one.',
        );
    });

  subcommand(task, 'compare', '<task>', 'show a task and its alternatives side by side').action(
    async (reference: string, options) =>
      show(await (await connect()).api.tasks.compare({ task: reference }), options, comparisonTable),
  );

  subcommand(task, 'pick', '<task>', 'keep a task, and move its alternatives to the trash')
    .addOption(new Option(...YES_OPTION).hideHelp())
    .action(async (reference: string, options) => {
      const picked = await (await connect()).api.tasks.pick({ task: reference });
      show(picked, options, ({ task, removed }) =>
        printable(`Kept ${task.branch}. The trash has ${count(removed.length, 'alternative')}, for 14 days.`),
      );
    });
}
