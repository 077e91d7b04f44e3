import type { Command } from 'commander';
import { JSON_OPTION, PANE_HELP, parseStates, TIMEOUT_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';
import { actOnEach, findPanes } from '../operands.ts';
import { describeState } from '../pane-text.ts';
import { acrossRestarts, within } from '../waiting.ts';

export function waitCommand(program: Command): void {
  program
    .command('wait')
    .summary('wait for a state, some text or the exit')
    .description(
      'Returns when a condition holds for every pane named, at once if it already does. Exits 1 if it no longer can.',
    )
    .argument('<pane...>', PANE_HELP)
    .option('--state <A,B>', 'its agent is in one of these states', parseStates)
    .option('--text <text>', 'this literal text is on its screen or in its scrollback')
    .option('--exit', 'its program has exited')
    .option(...TIMEOUT_OPTION)
    .option(...JSON_OPTION)
    .action(async (references: string[], { state, text, exit, timeout, json }, command: Command) => {
      const conditions = [state && { states: state }, text && { text }, exit && { exit }].filter(Boolean);
      if (conditions.length !== 1) command.error('give exactly one of --state, --text and --exit.');
      const connection = await connect();
      // A name could pass to another pane while this waits.
      const panes = await acrossRestarts(connection, (api) => findPanes(api, references));
      const awaited = exit ? 'exit' : state ? `be ${state.join(' or ')}` : `show "${text}"`;
      await actOnEach(
        panes,
        { json },
        {
          act({ id, name }) {
            const waiting = acrossRestarts(connection, (api) => api.panes.wait({ pane: id, until: conditions[0] }));
            return within(timeout, `${name} to ${awaited}`, waiting);
          },
          describe: (pane) => (text ? '' : describeState(pane)),
          together: true,
        },
      );
    });
}
