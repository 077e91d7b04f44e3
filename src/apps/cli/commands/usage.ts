import { type Command, Option } from 'commander';
import { dollars, estimateOf, unpricedNote } from '../../../client/cost.ts';
import { notUnderstoodNote } from '../../../client/not-understood.ts';
import type { Quota, Use } from '../../../protocol/contract/usage.ts';
import { age, printable } from '../../../protocol/text.ts';
import { sumBy, TOKEN_KINDS, totalOf } from '../../../protocol/tokens.ts';
import { JSON_OPTION, parseCount } from '../arguments.ts';
import { connect } from '../connect.ts';
import { count, excerpt, fromHome, localTime, show, table, warn } from '../output.ts';

const BAR_CELLS = 20;
const GROUPINGS = ['day', 'agent', 'workspace', 'task', 'model'] as const;

const bar = (share: number) => '█'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '░');

function quotaLines({ name, status, plan, windows, reason, exhaustedUntil, checkedAt, error }: Quota): string {
  const standing = { ok: plan, unknown: null, 'signed-out': 'not signed in', unavailable: 'unavailable' }[status];
  const notes = [
    ...(exhaustedUntil
      ? [plan, `out of quota until ${localTime(exhaustedUntil)}`]
      : [standing, reason?.replace(/\.$/, '')]),
    checkedAt && `checked ${age(checkedAt)} ago`,
    error && `${checkedAt ? 'stale' : 'no answer'}: ${error}`,
  ];
  const rows = windows.map(({ label, remaining, resetsAt }) => [
    `  ${label}`,
    bar(remaining),
    `${Math.round(100 * remaining)}% left`,
    resetsAt ? `resets ${localTime(resetsAt)}` : '',
  ]);
  const heading = table([[`${name}: ${notes.flatMap((note) => (note ? excerpt(note, 200) : [])).join('; ')}`]]);
  return [heading, table(rows)].filter(Boolean).join('\n');
}

function labelOf(use: Use, by: (typeof GROUPINGS)[number]): string {
  if (by !== 'task') return fromHome(use[by] ?? 'unknown');
  return use.task ? `${use.task.id} ${excerpt(use.task.title, 50)}` : 'no task';
}

function tokenTable(uses: Use[], by: (typeof GROUPINGS)[number]): string {
  const sums = [...sumBy(uses, (use) => labelOf(use, by))];
  if (by !== 'day') sums.sort(([, a], [, b]) => totalOf(b) - totalOf(a));
  const rows = [...sums, ...sumBy(uses, () => 'Total')].map(([label, sum]) => [
    label,
    ...TOKEN_KINDS.map((kind) => sum[kind].toLocaleString('en')),
    sum.costUsd === null ? '-' : dollars(sum.costUsd),
    estimateOf(sum) ?? '-',
  ]);
  const heading = [by.toUpperCase(), 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'REPORTED COST', 'ESTIMATED COST'];
  const note = unpricedNote(uses);
  return table([heading, ...rows]) + (note ? `\n\n${printable(note)}` : '');
}

export function usageCommand(program: Command): void {
  program
    .command('usage')
    .summary("print the agents' quota, and the tokens used")
    .description(
      "Asks each installed agent's CLI for its quota, with no model turn, and adds up the tokens in their logs.",
    )
    .option('--days <count>', 'count tokens of this many days, today included', parseCount, 30)
    .addOption(new Option('--today', 'count only those of today').conflicts('days'))
    .addOption(new Option('--by <what>', 'how to group them').choices(GROUPINGS).default('day'))
    .option('--no-quota', 'ask no CLI')
    .option(...JSON_OPTION)
    .action(async ({ days: asked, today, by, quota: asks, json }) => {
      const days = today ? 1 : asked;
      const { api } = await connect();
      const env = process.env as Record<string, string>;
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      const askEach = async () =>
        Promise.all(
          (await api.usage.quotas({ env })).map(({ agent }) => api.usage.quota({ agent, refresh: true, env })),
        );
      const [quota, { uses: tokens, warnings, notUnderstood }] = await Promise.all([
        asks ? askEach() : [],
        api.usage.tokens({ days, timeZone, wait: 'indexed', env }),
      ]);
      for (const { agent, message } of warnings) warn(`Some logs of ${agent} could not be read: ${message}`);
      for (const counts of notUnderstood) warn(printable(`${counts.agent}: ${notUnderstoodNote(counts)}`));
      const period = days === 1 ? 'today' : `in the last ${count(days, 'day')}`;
      const used = tokens.length > 0 ? tokenTable(tokens, by) : `No tokens were used ${period}.`;
      show({ quota, tokens }, { json }, () => [...quota.map(quotaLines), used].join('\n\n'));
    });
}
