// The merge queue, the report and the trash.

import { basename } from 'node:path';
import { keyOf } from '../../../client/all-hosts.ts';
import { checkWord, costOf, diffWord, duration } from '../../../client/tasks.ts';
import type { TrashEntry } from '../../../protocol/checkout.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import type { TaskReport } from '../../../protocol/task.ts';
import { age, listed, sizeOf } from '../../../protocol/text.ts';
import { CHECK_STYLES } from '../chrome/labels.ts';
import type { ListedHost } from '../host-sessions.ts';
import type { Overlay, OverlayHost } from './overlay.ts';
import { confirm } from './question.ts';
import { Table } from './table.ts';

const DAY_MS = 86_400_000;

const nameOf = ({ name }: ListedHost) => (name === THIS_HOST ? '' : name);

export function mergeQueue(host: OverlayHost): Overlay {
  return new Table(host, {
    title: 'Merge queue',
    empty: 'Nothing is being merged.',
    headings: ['Host', 'Work', 'State'],
    items: () => host.hosts.flatMap((on) => Object.values(on.state.landings).map((merge) => ({ ...merge, on }))),
    idOf: ({ on, id }) => keyOf(on.name, id),
    cells: ({ on, name, pane }) => [[nameOf(on), 'dim'], [name], pane ? ['being checked', 'busy'] : ['waiting', 'dim']],
    actions: [
      {
        key: 'Enter',
        does: 'watch its check',
        act: ({ on, pane }) => (pane ? host.select(keyOf(on.name, pane)) : host.tell('No check runs for it now.')),
      },
      { key: 'x', does: 'take it out', act: ({ on, subject }) => on.client.api.checkouts.cancelLanding(subject) },
    ],
  });
}

async function reportsOf(on: ListedHost, since: string): Promise<(TaskReport & { on: ListedHost })[]> {
  const reports = await on.client.api.tasks.report({ since });
  const checked = on.client.isUntrusted
    ? (await import('../../../protocol/untrusted-state.ts')).checkReports(reports)
    : reports;
  return checked.map((report) => ({ ...report, on }));
}

export function report(host: OverlayHost): Overlay {
  let reports: Awaited<ReturnType<typeof reportsOf>> | undefined;
  const since = new Date(Date.now() - DAY_MS).toISOString();
  for (const on of host.hosts.filter(({ client }) => client.online))
    void host.attempt(
      reportsOf(on, since).then((more) => {
        reports = [...(reports ?? []), ...more];
      }),
    );
  const offline = host.offlineHosts.length > 0 ? `, without ${listed(host.offlineHosts)}` : '';
  return new Table(host, {
    title: `Report: the last 24 hours${offline}`,
    empty: 'No task has moved.',
    headings: ['Host', 'Workspace', 'Task', 'Outcome', 'Check', 'Diff', 'Waited', 'Cost'],
    items: () => reports,
    idOf: ({ on, id }) => keyOf(on.name, id),
    cells: (each) => [
      [nameOf(each.on), 'dim'],
      [basename(each.project), 'dim'],
      [each.title],
      [each.outcome],
      [checkWord(each.check), CHECK_STYLES[each.check.state]],
      [diffWord(each.diff), 'dim'],
      [duration(each.waitedSeconds), 'dim'],
      [costOf(each), 'dim'],
    ],
    actions: [
      {
        key: 'Enter',
        does: 'go to it',
        act: ({ on, id, removed }) => (removed ? host.tell('It has been removed.') : host.select(keyOf(on.name, id))),
      },
    ],
  });
}

const contentOf = ({ kind, task, files }: TrashEntry) =>
  task?.title ?? (kind === 'checkout' ? 'a checkout' : `changes to ${listed(files, 2)}`);

export function trash(host: OverlayHost): Overlay {
  const { api } = host;
  let entries: TrashEntry[] | undefined;
  const load = async () => {
    entries = await api.trash.list({});
  };
  const changing = async (change: Promise<{ notice: string | null }>, done: string) => {
    host.tell((await change).notice ?? done);
    await load();
  };
  void host.attempt(load());
  return new Table(host, {
    title: nameOf(host.host) ? `Trash on ${host.host.name}` : 'Trash',
    empty: 'The trash is empty. What is removed stays here for 14 days.',
    headings: ['Holds', 'Branch', 'Workspace', 'Age', 'Size'],
    items: () => entries,
    idOf: ({ id }) => id,
    cells: (entry) => [
      [contentOf(entry)],
      [entry.branch ?? '', 'dim'],
      [entry.task?.workspace ?? basename(entry.path), 'dim'],
      [age(entry.at), 'dim'],
      [sizeOf(entry.bytes), 'dim'],
    ],
    actions: [
      { key: 'r', does: 'restore', act: ({ id }) => changing(api.trash.restore({ id }), 'Restored.') },
      {
        key: 'D',
        does: 'delete for good',
        act: (entry) =>
          confirm(host, 'Delete for good?', `This cannot be undone: ${contentOf(entry)}.`, 'delete it', () =>
            changing(api.trash.empty({ ids: [entry.id] }), 'Deleted.'),
          ),
      },
    ],
  });
}
