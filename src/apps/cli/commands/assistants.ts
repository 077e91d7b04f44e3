import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { PaddockError } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import { JSON_OPTION, TAKE_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';
import { excerpt, print, show, table, warn } from '../output.ts';
import { describeState } from '../pane-text.ts';
import { attachTo } from './attach.ts';

async function list(options: { json?: boolean }): Promise<void> {
  const { api } = await connect();
  const { service, assistants } = await api.assistants.refresh({});
  if (service.problem && assistants.length === 0) throw new PaddockError('refused', service.problem);
  if (service.problem) warn(`${service.problem} These are the assistants last known.`);
  const panes = new Map((await api.panes.list({})).map((pane) => [pane.assistant, pane]));
  const rows = assistants.map(({ id, title, description }) => {
    const pane = panes.get(id);
    return [id, title, pane ? describeState(pane) : 'not open', excerpt(description, 60)];
  });
  const listed = assistants.map((assistant) => ({ ...assistant, pane: panes.get(assistant.id)?.id ?? null }));
  show(listed, options, () =>
    rows.length > 0
      ? table([['PROFILE', 'TITLE', 'STATE', 'DESCRIPTION'], ...rows])
      : 'Hermes has no named profile. `hermes profile create NAME` makes one.',
  );
}

async function open(assistant: string, { json, take }: { json?: boolean; take?: boolean }): Promise<void> {
  const connection = await connect();
  const pane = await connection.api.assistants.open({ assistant });
  if (json || !isatty(0) || !isatty(1) || pane.id === process.env.PADDOCK_PANE)
    return show(pane, { json }, ({ name }) => `It is open in the pane ${name}.`);
  const how = await attachTo(connection, pane, { control: true, take });
  print(how === 'closed' ? `${mentionOf(pane)} was stopped.` : `Detached from ${mentionOf(pane)}.`);
}

export function assistantCommands(program: Command): void {
  const assistants = program.command('assistants').description("list and open Hermes's named profiles");
  assistants
    .command('ls')
    .description('list them')
    .option(...JSON_OPTION)
    .action(list);
  assistants
    .command('open')
    .description("show one's Bot Chat in this terminal. With --json or no terminal, only start its pane")
    .argument('<profile>')
    .option(...TAKE_OPTION)
    .option(...JSON_OPTION)
    .action(open);
}
