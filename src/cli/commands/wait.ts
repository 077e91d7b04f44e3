import type { Command } from 'commander';
import type { Connection } from '../../client/connection.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';
import { JSON_OPTION, PANE_HELP, parseSeconds, parseStates } from '../arguments.ts';
import { connect, connectIfRunning } from '../connect.ts';
import { show } from '../output.ts';
import { describeState } from '../pane-text.ts';

/** Even with no time allowed, a condition that already holds gets this long to be found true. */
const LEAST_MS = 250;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asks again of the next server if this one goes away. Only for calls that change nothing. */
async function acrossRestarts<T>(first: Connection, ask: (api: Api) => Promise<T>): Promise<T> {
  for (let connection: Connection | null = first; connection; connection = await connectIfRunning()) {
    try {
      return await ask(connection.api);
    } catch (error) {
      if (!hasCode(error, 'disconnected')) throw error;
    }
  }
  throw new PaddockError('refused', 'The server was stopped.');
}

function within<T>(seconds: number | undefined, what: string, work: Promise<T>): Promise<T> {
  if (seconds === undefined) return work;
  const timeout = new Promise<never>((_, reject) => {
    const expire = () => reject(new PaddockError('timeout', `Timed out after ${seconds} s waiting for ${what}.`));
    setTimeout(expire, Math.min(Math.max(LEAST_MS, seconds * 1000), LONGEST_TIMER_MS));
  });
  return Promise.race([work, timeout]);
}

export function waitCommand(program: Command): void {
  program
    .command('wait')
    .summary('wait for a state, some text or the exit')
    .description('Returns when a condition holds, at once if it already does. Exits 1 if it no longer can.')
    .argument('<pane>', PANE_HELP)
    .option('--state <A,B>', 'its agent is in one of these states', parseStates)
    .option('--text <text>', 'this literal text is on its screen or in its scrollback')
    .option('--exit', 'its program has exited')
    .option('--timeout <seconds>', 'give up after this long, with exit status 3', parseSeconds)
    .option(...JSON_OPTION)
    .action(async (reference: string, { state, text, exit, timeout, json }, command: Command) => {
      const conditions = [state && { states: state }, text && { text }, exit && { exit }].filter(Boolean);
      if (conditions.length !== 1) command.error('give exactly one of --state, --text and --exit.');
      const connection = await connect();
      // A name could pass to another pane while this waits.
      const { id, name } = await connection.api.panes.get({ pane: reference });
      const what = `${name} to ${exit ? 'exit' : state ? `be ${state.join(' or ')}` : `show "${text}"`}`;
      const waiting = acrossRestarts(connection, (api) => api.panes.wait({ pane: id, until: conditions[0] }));
      show(await within(timeout, what, waiting), { json }, (pane) => (text ? '' : describeState(pane)));
    });
}
