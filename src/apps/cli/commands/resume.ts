import type { Command } from 'commander';
import type { Connection } from '../../../client/connection.ts';
import { failuresOf } from '../../../client/restore.ts';
import type { Comeback } from '../../../protocol/contract/restore.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { ClosedPane } from '../../../protocol/state.ts';
import { age } from '../../../protocol/text.ts';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';
import { comebackTable, cutShortNotice, noticesOf } from '../comebacks.ts';
import { confirm } from '../confirm.ts';
import { connect, lastingClient } from '../connect.ts';
import { actOnEach, findAll, findPanes } from '../operands.ts';
import { count, fromHome, show, table, warn } from '../output.ts';
import { CONVERSATION_HELP } from './history.ts';

function continueCommand(program: Command, name: 'resume' | 'fork', description: string): void {
  program
    .command(name)
    .description(description)
    .argument('<id>', CONVERSATION_HELP)
    .option('--name <name>', "the pane's name (default: a fresh one)")
    .option('--recreate', 'if its checkout was removed, make that again from its branch')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (conversation: string, options) => {
      const { api } = await connect();
      const request = {
        conversation,
        fork: name === 'fork',
        name: options.name,
        env: process.env as Record<string, string>,
      };
      let resumed = await api.history.resume({ ...request, recreate: options.recreate });
      if (!resumed.pane) {
        const { path, branch } = resumed.recreatable;
        await confirm(
          `It can go on only in ${fromHome(path)}, which is gone. Check out ${branch} there again?`,
          options,
        );
        resumed = await api.history.resume({ ...request, recreate: true });
      }
      if (!resumed.pane) return;
      const { pane, already, notice } = resumed;
      if (already || notice) warn(notice ?? `That conversation is already open in ${mentionOf(pane)}.`);
      show(pane, options, () => pane.name);
    });
}

/** The latest first. */
async function closedPanes(connection: Connection): Promise<ClosedPane[]> {
  const client = lastingClient(connection);
  await new Promise<void>((resolve) => client.subscribe(resolve));
  return Object.values(client.getSnapshot().state.closed).sort((a, b) => b.closedAt.localeCompare(a.closedAt));
}

function findClosed(closed: ClosedPane[], reference: string): ClosedPane {
  const wanted = reference.toLowerCase();
  const found = closed.find(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
  if (!found) throw new PaddockError('not-found', `No pane "${reference}" was closed lately.`);
  return found;
}

async function reopen({ api }: Connection, id?: string): Promise<Pane> {
  const { pane, notice } = await api.restore.reopen({ pane: id });
  if (notice) warn(notice);
  return pane;
}

export function resumeCommands(program: Command): void {
  continueCommand(program, 'resume', 'continue a conversation in a new pane');
  continueCommand(program, 'fork', 'continue a copy of a conversation in a new pane');

  program
    .command('restore')
    .summary('bring back the agents and shells that a reboot ended')
    .description(
      'After the machine went down, resumes each agent in its own conversation and reopens each shell in its directory, in the same panes. No other command is run again.',
    )
    .argument('[panes...]', 'only these')
    .option('--dry-run', 'print what would start, and start nothing')
    .option('--decline', 'leave them as they are, and stop offering')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (named: string[], options) => {
      const { api } = await connect();
      const { targets } = await findPanes(api, named);
      const asked = { panes: targets.length > 0 ? targets.map(({ id }) => id) : undefined };
      if (options.decline) return api.restore.decline(asked);
      const plan = await api.restore.plan(asked);
      const cutShort = asked.panes ? null : await cutShortNotice(api);
      const tell = (comebacks: Comeback[]) => {
        for (const notice of noticesOf(comebacks)) warn(notice);
      };
      if (plan.length === 0 || options.dryRun) {
        tell(plan);
        show(plan, options, () => (plan.length > 0 ? comebackTable(plan) : 'There is nothing to restore.'));
        if (cutShort) warn(cutShort);
        return;
      }
      if (!options.yes) {
        process.stderr.write(`${comebackTable(plan)}\n`);
        tell(plan);
      }
      await confirm(`Restore ${count(plan.length, 'pane')}?`, options);
      const results = await api.restore.run({ panes: plan.map(({ pane }) => pane) });
      const restored = results.filter(({ error }) => !error);
      if (options.yes) tell(restored);
      const listing = options.yes && restored.length > 0 ? `${comebackTable(restored)}\n` : '';
      show(results, options, () => `${listing}Restored ${count(restored.length, 'pane')}.`);
      if (cutShort) warn(cutShort);
      const failures = failuresOf(results);
      if (failures.length > 0) throw new PaddockError('refused', failures.join('\n'));
    });

  program
    .command('reopen')
    .summary('open a recently closed pane again')
    .description('open a pane that was closed lately again, in its conversation or its directory')
    .argument('[pane...]', "the pane's id or name (default: the last one closed)")
    .option('--list', 'list those panes')
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const connection = await connect();
      if (options.list) {
        const closed = await closedPanes(connection);
        const rows = closed.map(({ name, agent, closedAt, cwd }) => [
          name,
          agent ?? 'shell',
          age(closedAt),
          fromHome(cwd),
        ]);
        return show(closed, options, () => table(rows) || 'No pane was closed lately.');
      }
      if (references.length === 0) return show(await reopen(connection), options, ({ name }) => name);
      const closed = await closedPanes(connection);
      await actOnEach(await findAll(references, (reference) => findClosed(closed, reference)), options, {
        act: ({ id }) => reopen(connection, id),
        describe: ({ name }) => name,
        layout: 'plain',
      });
    });
}
