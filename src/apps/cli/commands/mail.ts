import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { PaddockError } from '../../../protocol/errors.ts';
import { LIMITS, MAIL_TOO_LARGE } from '../../../protocol/limits.ts';
import type { Envelope, Mail } from '../../../protocol/mail.ts';
import { age, printable } from '../../../protocol/text.ts';
import { JSON_OPTION, parseCount, TIMEOUT_OPTION, YES_OPTION } from '../arguments.ts';
import { here } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { count, localTime, show, table } from '../output.ts';
import { textArgument } from '../sending.ts';
import { acrossRestarts, within } from '../waiting.ts';

const PAGE = 1000;

const TEXT_ARGUMENT = ['<text>', 'the message, or - to read it from stdin'] as const;
const KEY_OPTION = ['--key <key>', 'sending again with the same key delivers nothing'] as const;
const THREAD_OPTION = ['--thread <id>', 'only that thread', parseCount] as const;

function describe({ id, from, to, thread, sentAt, body }: Mail): string {
  const heading = `Message ${id}${thread === id ? '' : `, in thread ${thread}`}, from ${from.name} to ${to.name}, ${localTime(sentAt)}`;
  return [
    heading,
    ...body
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => `  ${line.replaceAll('\t', '    ')}`),
  ]
    .map(printable)
    .join('\n');
}

async function send(where: { to?: string; replyTo?: number }, text: string, options: { key?: string; json?: boolean }) {
  const bytes = await textArgument(text);
  if (bytes.length > LIMITS.mailBytes) throw new PaddockError('limit', MAIL_TOO_LARGE);
  // With a key it can be sent again, should the server die before it answers.
  const message = { ...where, path: here().checkout, body: `${bytes}`, key: options.key ?? randomUUID() };
  show(await acrossRestarts(await connect(), (api) => api.mail.send(message)), options, ({ id }) => `${id}`);
}

export function mailCommands(program: Command): void {
  const mail = program
    .command('mail')
    .summary("messages between a group's members and you")
    .description("Messages between a group's members and you. In a member's pane these commands speak as that member.");
  mail
    .command('send')
    .description('send a message, and print its id')
    .argument('<to>', "main, user, or a worker's name")
    .argument(...TEXT_ARGUMENT)
    .option(...KEY_OPTION)
    .option(...JSON_OPTION)
    .action((to: string, text: string, options) => send({ to }, text, options));
  mail
    .command('reply')
    .description('answer a message in its thread, and print the new id')
    .argument('<id>', 'the message', parseCount)
    .argument(...TEXT_ARGUMENT)
    .option(...KEY_OPTION)
    .option(...JSON_OPTION)
    .action((replyTo: number, text: string, options) => send({ replyTo }, text, options));
  mail
    .command('ls')
    .description('list who wrote to whom, without the bodies')
    .option('--unacknowledged', 'only those that have not been acknowledged')
    .option(...THREAD_OPTION)
    .option(...JSON_OPTION)
    .action(async ({ json, ...wanted }) => {
      const { api } = await connect();
      const all: Envelope[] = [];
      for (let more = true; more; ) {
        const page = await api.mail.list({ ...wanted, path: here().checkout, after: all.at(-1)?.id, limit: PAGE });
        all.push(...page);
        more = page.length === PAGE;
      }
      const rows = all.map(({ id, thread, from, to, sentAt, acknowledgedAt }) => [
        `${id}`,
        `${thread}`,
        from.name,
        to.name,
        age(sentAt),
        acknowledgedAt ? 'yes' : 'no',
      ]);
      show(all, { json }, () =>
        rows.length > 0 ? table([['ID', 'THREAD', 'FROM', 'TO', 'AGE', 'ACKNOWLEDGED'], ...rows]) : 'No mail.',
      );
    });
  mail
    .command('read')
    .description('print a message, and mark nothing')
    .argument('<id>', 'the message', parseCount)
    .option(...JSON_OPTION)
    .action(async (id: number, options) => show(await (await connect()).api.mail.read({ id }), options, describe));
  mail
    .command('wait')
    .description('print your unacknowledged messages, waiting until there is one')
    .option(...THREAD_OPTION)
    .option('--after <id>', 'only messages with a higher id', parseCount)
    .option(...TIMEOUT_OPTION)
    .option(...JSON_OPTION)
    .action(async ({ json, timeout, ...wanted }) => {
      const arrived = acrossRestarts(await connect(), (api) => api.mail.wait({ ...wanted, path: here().checkout }));
      show(await within(timeout, 'mail', arrived), { json }, (messages) => messages.map(describe).join('\n\n'));
    });
  mail
    .command('ack')
    .description('say that messages have reached you, which does not say that their work is done')
    .argument('<ids...>', 'the messages', (id, ids: number[] = []) => [...ids, parseCount(id)])
    .option(...JSON_OPTION)
    .action(async (ids: number[], options) =>
      show(await acrossRestarts(await connect(), (api) => api.mail.acknowledge({ ids })), options, () => ''),
    );
  mail
    .command('clear')
    .description("delete this workspace's acknowledged messages")
    .option('--all', 'the unacknowledged ones too')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (options) => {
      await confirm(`Delete ${options.all ? 'all' : 'the acknowledged'} mail of this workspace?`, options);
      const cleared = await (await connect()).api.mail.clear({ path: here().checkout, all: options.all });
      show(cleared, options, ({ deleted }) => `Deleted ${count(deleted, 'message')}.`);
    });
}
