import { isatty } from 'node:tty';
import type { Command } from 'commander';
import type { Connection } from '../../../client/connection.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import type { Departure } from '../../tui/attach.ts';
import { PANE_HELP, TAKE_OPTION } from '../arguments.ts';
import { connect, incompatible, lastingClient } from '../connect.ts';
import { print } from '../output.ts';

/** Shows a pane in this terminal. The connection ends with that. */
export async function attachTo(
  connection: Connection,
  { id }: { id: string },
  how: { control: boolean; take?: boolean; untilExit?: boolean },
): Promise<Departure> {
  const taken = how.control && connection.api.panes.takeControl({ pane: id, take: how.take });
  const [{ Attachment }] = await Promise.all([import('../../tui/attach.ts'), taken]);
  const client = lastingClient(connection);
  await new Promise<void>((resolve) => client.subscribe(resolve));
  const departure = await new Promise<Departure>((resolve) => new Attachment(client, id, how, resolve));
  client.close();
  if (departure === 'incompatible') throw incompatible();
  return departure;
}

export function attachCommand(program: Command): void {
  program
    .command('attach')
    .summary('show one pane in this terminal')
    .description(
      'Shows one pane in this terminal, at full size. It observes unless it has control.\n' +
        'After the prefix, by default Ctrl-g: d detaches, c asks for control, t takes it, r releases it, h opens the history, and the prefix sends itself.',
    )
    .argument('<pane>', PANE_HELP)
    .option('--control', 'start in control, so that keys reach the program')
    .option(...TAKE_OPTION)
    .action(async (reference: string, { control, take }) => {
      const connection = await connect();
      const pane = await connection.api.panes.get({ pane: reference });
      const [id, name] = [pane.id, mentionOf(pane)];
      if (!isatty(0) || !isatty(1)) {
        throw new PaddockError(
          'refused',
          'attach needs a terminal. In a script, use `paddock read` and `paddock send`.',
        );
      }
      if (id === process.env.PADDOCK_PANE) throw new PaddockError('refused', `This terminal is ${name} itself.`);
      const how = await attachTo(connection, { id }, { control: Boolean(control || take), take });
      print(how === 'closed' ? `${name} was stopped.` : `Detached from ${name}.`);
    });
}
