import type { Command } from 'commander';
import type { Api } from '../../../protocol/contract/index.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import { isAtRest, type Pane } from '../../../protocol/pane.ts';
import { JSON_OPTION, PANE_HELP } from '../arguments.ts';
import { connect } from '../connect.ts';
import { actOnEach, allOf, findPanes } from '../operands.ts';
import { show, warn } from '../output.ts';

/** One that has to stay awake is no failure here, so its reason is only a warning. */
async function sleepIdle(api: Api): Promise<Pane[]> {
  const finished = (await api.panes.list({})).filter(({ agent, state, asleep }) => agent && isAtRest(state) && !asleep);
  const results = await Promise.all(
    finished.map(({ id }) =>
      api.panes.sleep({ pane: id }).catch((error: unknown) => {
        if (!(error instanceof PaddockError) || error.code !== 'refused') throw error;
        warn(error.message);
        return [];
      }),
    ),
  );
  return results.flat();
}

const describeSleepers = (panes: Pane[]): string =>
  panes.length === 0
    ? 'No agent was put to sleep.'
    : `${allOf(panes.map(mentionOf))} ${panes.length > 1 ? 'are' : 'is'} asleep.`;

export function sleepCommand(program: Command): void {
  program
    .command('sleep')
    .summary('end finished agents, and keep their screens')
    .description(
      'Ends a finished agent to free its memory, and keeps its pane and screen. A key or a prompt wakes it in its conversation.',
    )
    .argument('[pane...]', PANE_HELP)
    .option('--idle', 'every finished agent that would lose nothing')
    .option(...JSON_OPTION)
    .action(async (references: string[], options, command: Command) => {
      if (!!options.idle === references.length > 0) command.error('Name panes, or give --idle.');
      const { api } = await connect();
      if (options.idle) return show(await sleepIdle(api), options, describeSleepers);
      await actOnEach(await findPanes(api, references), options, {
        act: ({ id }) => api.panes.sleep({ pane: id }),
        describe: (pane) => describeSleepers([pane]),
        layout: 'plain',
        together: true,
      });
    });
}
