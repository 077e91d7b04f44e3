import type { Command } from 'commander';
import { PANE_HELP, TAKE_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';
import { explainUncertainty, textArgument } from '../sending.ts';

export function inputCommands(program: Command): void {
  program
    .command('send')
    .summary('type text into a pane')
    .description('Types text into a pane. Long text, or text of several lines, arrives as one paste.')
    .argument('<pane>', PANE_HELP)
    .argument('<text>', 'the text, or - to read up to 16 MB from stdin; put -- before text that starts with a dash')
    .option('--enter', 'press Enter after it')
    .option(...TAKE_OPTION)
    .action(async (pane: string, text: string, { enter, take }) => {
      const bytes = await textArgument(text);
      await (await connect()).api.panes.send({ pane, bytes, enter, take }).catch(explainUncertainty);
    });

  program
    .command('keys')
    .summary('press keys in a pane')
    .description('Presses keys in a pane, encoded as its program has asked for.')
    .argument('<pane>', PANE_HELP)
    .argument('<keys...>', 'such as Enter, Escape, C-c, S-Enter, M-b, Up, F5 or y')
    .option(...TAKE_OPTION)
    .action(async (pane: string, keys: string[], { take }) => {
      await (await connect()).api.panes.keys({ pane, keys, take }).catch(explainUncertainty);
    });
}
