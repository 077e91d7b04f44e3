import { isatty } from 'node:tty';
import type { Command } from 'commander';
import type { SandboxStatus } from '../../../protocol/contract/tasks.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { NO_ISOLATION } from '../../../protocol/task.ts';
import { printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { connect } from '../connect.ts';
import { print, show, table } from '../output.ts';
import { pathThere } from '../target.ts';
import { sandboxOption } from '../tasks.ts';
import { attachTo } from './attach.ts';

function describe({ problem, enforced, isolated }: SandboxStatus): string {
  const limits = Object.entries(enforced ?? {}).map(
    ([limit, holds]) => `${limit} ${holds ? 'limited' : 'NOT limited'}`,
  );
  return problem ?? `${isolated ? 'Works' : NO_ISOLATION.slice(0, -1)}; ${limits.join(', ')}.`;
}

export function sandboxCommands(program: Command): void {
  const sandbox = program
    .command('sandbox')
    .summary('check sandboxes, and sign agents in for tasks')
    .description('check the kinds of sandbox, and sign agents in for tasks');
  sandbox
    .command('status')
    .description('start one of each kind, and read its limits back')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const kinds = await (await connect()).api.sandboxes.status({ path: pathThere(), env: here().env });
      show(kinds, options, () => table(kinds.map((status) => [status.kind, describe(status)])));
    });

  sandbox
    .command('login')
    .description('sign an agent in once, for all tasks; your own sign-in is neither copied nor changed')
    .argument('<agent>')
    .argument('[args...]', "after --, for the agent's own sign-in command")
    .addOption(sandboxOption())
    .option(...JSON_OPTION)
    .action(async (agent: string, args: string[], options) => {
      const connection = await connect();
      const pane = await connection.api.sandboxes.login({
        agent,
        args,
        sandbox: options.sandbox,
        path: pathThere(),
        env: here().env,
      });
      if (options.json || !isatty(0) || !isatty(1)) return show(pane, options, ({ name }) => name);
      if ((await attachTo(connection, pane, { control: true, untilExit: true })) !== 'exited') return;
      const { api } = await connect();
      const [{ exitCode }, { text }] = await Promise.all([
        api.panes.get({ pane: pane.id }),
        api.panes.read({ pane: pane.id }),
      ]);
      await api.panes.stop({ pane: pane.id });
      print(printableLines(text));
      if (exitCode !== 0) throw new PaddockError('refused', `Signing in ended with exit code ${exitCode}.`);
    });

  sandbox
    .command('logout')
    .description("delete an agent's sign-in for tasks")
    .argument('<agent>')
    .action(async (agent: string) => (await connect()).api.sandboxes.logout({ agent }));
}
