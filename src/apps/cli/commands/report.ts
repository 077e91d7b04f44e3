import { type Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../../protocol/errors.ts';
import type { TaskReport } from '../../../protocol/task.ts';
import { JSON_OPTION, parseDuration } from '../arguments.ts';
import { connectHere, connectInsisting } from '../connect.ts';
import type { OfHost } from '../elsewhere.ts';
import { localTime, show, warn } from '../output.ts';
import { otherHost } from '../target.ts';
import { reportTable } from '../task-text.ts';

const DAY_SECONDS = 86_400;

const ago = (seconds: number) => new Date(Math.max(0, Date.now() - 1000 * seconds));

/** A length of time, a time of day, or a date with or without one. All are local. */
function parseSince(text: string): Date {
  const given = text.trim();
  if (/^[\d.]+ *[a-z]$/i.test(given)) return ago(parseDuration(given));
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(given) ?? [];
  const time = hours ? new Date() : new Date(/^\d{4}-\d\d-\d\d$/.test(given) ? `${given}T00:00` : given);
  if (hours) time.setHours(Number(hours), Number(minutes), 0, 0);
  if (hours && time > new Date()) time.setDate(time.getDate() - 1);
  if (Number.isNaN(time.getTime()) || !(hours || /^\d{4}-\d\d-\d\d/.test(given)))
    throw new InvalidArgumentError('Write a length of time, a time of day or a date, as in 12h, 18:30 or 2027-01-31.');
  return time;
}

/** It waits for no host that is offline. */
async function fromOtherHosts(since: string): Promise<OfHost<TaskReport>[]> {
  const local = await connectHere();
  const hosts = (await local.api.hosts.list({})).filter(({ kind }) => kind !== 'plain');
  const reports = hosts.map(async ({ name, status }) => {
    try {
      if (status !== 'online') throw new Error('It is offline.');
      const [{ connectToHost }, { checkReports }] = await Promise.all([
        import('../reaching.ts'),
        import('../../../protocol/untrusted-state.ts'),
      ]);
      const { api } = await connectToHost(local, name);
      return checkReports(await api.tasks.report({ since })).map((report) => ({ ...report, host: name }));
    } catch (error) {
      warn(`The tasks of ${name} are left out. ${messageOf(error)}`);
      return [];
    }
  });
  return (await Promise.all(reports)).flat();
}

export function reportCommand(program: Command): void {
  program
    .command('report')
    .summary('say what has happened, by task')
    .description(
      'Lists the tasks of all workspaces and hosts that something has happened to, with their outcomes, the time that they waited for you, and their cost.',
    )
    .option('--since <time>', 'such as 12h, 18:30 or 2027-01-31 (default: 24h)', parseSince)
    .option(...JSON_OPTION)
    .action(async (options) => {
      const since = (options.since ?? ago(DAY_SECONDS)).toISOString();
      const api = await connectInsisting();
      const [own, hosts] = await Promise.all([api.tasks.report({ since }), api.hosts.list({})]);
      const reports = [...own, ...(hosts.length > 0 && !otherHost() ? await fromOtherHosts(since) : [])];
      show(reports, options, () =>
        reports.length > 0 ? reportTable(reports) : `No task has moved since ${localTime(since)}.`,
      );
    });
}
