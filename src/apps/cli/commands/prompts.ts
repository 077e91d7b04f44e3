import type { Command } from 'commander';
import type { Connection } from '../../../client/connection.ts';
import type { PromptRequest } from '../../../protocol/contract/inbox.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { age, printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION, PANE_HELP, TAKE_OPTION, TIMEOUT_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';
import { shortName, whereOf, workspaceNames } from '../names.ts';
import { actOnEach, findPanes } from '../operands.ts';
import { excerpt, print, show, sparseTable, table, warn } from '../output.ts';
import { describeState } from '../pane-text.ts';
import { explainUncertainty, textArgument } from '../sending.ts';
import { acrossRestarts, within } from '../waiting.ts';

async function promptOne(connection: Connection, request: PromptRequest, wait: boolean): Promise<Pane> {
  const { ticket, queued, pane } = await connection.api.prompts.submit(request).catch(explainUncertainty);
  if (queued) warn(`Queued for ${mentionOf(pane)} as ${ticket}. \`paddock queue --cancel ${ticket}\` takes it back.`);
  if (!wait) return pane;
  const ended = await acrossRestarts(connection, (api) => api.prompts.wait({ ticket }));
  if (ended.state === 'failed') {
    warn(`The turn in ${mentionOf(ended)} failed${ended.message ? `: ${ended.message}` : '.'}`);
    process.exitCode = 1;
  }
  return ended;
}

/** Commas divide several names, unless they are part of one title. */
async function findPrompted(api: Api, text: string) {
  try {
    return await findPanes(api, [text.trim()]);
  } catch (error) {
    if (!hasCode(error, 'not-found')) throw error;
    return findPanes(
      api,
      text.split(',').map((name) => name.trim()),
    );
  }
}

export function promptCommands(program: Command): void {
  program
    .command('prompt')
    .summary('submit a prompt to an agent')
    .description(
      'Submits a prompt. During a turn it follows that turn. It is refused while the agent is blocked, or a person has a draft or control there.',
    )
    .argument('<pane>', `${PANE_HELP}. Several take commas between them`)
    .argument('<text>', 'the prompt, or - to read it from stdin')
    .option('--wait', 'wait for that turn to end or block; exit 1 if it failed')
    .option(...TIMEOUT_OPTION)
    .option('--queue', 'hold it until the agent is free, in place of refusing')
    .option('--after-reset', "hold it until the agent's quota has reset")
    .option(
      '--force',
      'there is no draft, and an agent in an unknown state is at its prompt; the screen must still agree',
    )
    .option(...TAKE_OPTION)
    .option(...JSON_OPTION)
    .action(async (references: string, text: string, { json, wait, timeout, ...options }) => {
      const bytes = await textArgument(text);
      const connection = await connect();
      await actOnEach(
        await findPrompted(connection.api, references),
        { json },
        {
          act: ({ id: pane }) =>
            within(
              timeout,
              'the agent. A prompt that is queued stays so: see `paddock queue`',
              promptOne(connection, { ...options, pane, bytes }, wait),
            ),
          describe: (pane) =>
            wait ? table([[shortName(pane.label), describeState(pane), excerpt(pane.message ?? '', 200)]]) : '',
          layout: 'plain',
          together: true,
        },
      );
    });

  program
    .command('queue')
    .description('list the prompts that wait for their agents')
    .option('--cancel <id>', 'take one back')
    .option('--send <id>', 'send one anyway, as with --force and --take, to the agent that runs there now')
    .option('--print <id>', 'print the whole of one')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      if (options.cancel) return api.prompts.cancel({ ticket: options.cancel });
      if (options.print) return print(printableLines(await api.prompts.text({ ticket: options.print })));
      if (options.send) {
        const { queued } = await api.prompts.sendAnyway({ ticket: options.send }).catch(explainUncertainty);
        return queued ? warn('It is next, and waits for the agent to be free.') : undefined;
      }
      const [prompts, panes, workspaces] = await Promise.all([
        api.prompts.list({}),
        api.panes.list({}),
        workspaceNames(api),
      ]);
      const rows = prompts.map(({ id, pane: paneId, queuedAt, waiting, text }) => {
        const pane = panes.find((known) => known.id === paneId);
        const where = pane && whereOf(pane, workspaces);
        return [
          id,
          pane ? shortName(pane.label) : paneId,
          where ? shortName(where.workspace) : '',
          where?.branch ?? '',
          age(queuedAt),
          waiting,
          excerpt(text, 50),
        ];
      });
      const header = ['ID', 'PANE', 'WORKSPACE', 'BRANCH', 'AGE', 'WAITS BECAUSE', 'PROMPT'];
      show(prompts, options, () => (rows.length > 0 ? sparseTable(header, rows) : 'No prompt is queued.'));
    });
}
