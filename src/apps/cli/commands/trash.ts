import type { Command } from 'commander';
import { isWithin } from '../../../platform/paths.ts';
import type { TrashEntry } from '../../../protocol/checkout.ts';
import type { Removal } from '../../../protocol/contract/checkouts.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { allNamed, severalTasks } from '../../../protocol/names.ts';
import { age, listed, printable, sizeOf } from '../../../protocol/text.ts';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';
import { CHECKOUT_HELP, findCheckout, here, nameOf } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { describePane } from '../names.ts';
import { actOnEach, allOf, findAll } from '../operands.ts';
import { count, excerpt, fromHome, print, show, table, warn } from '../output.ts';
import { pathThere } from '../target.ts';

const SHOWN_EACH = 50;

function describeRemoval({
  path,
  operation,
  uncommitted,
  untracked,
  ignored,
  unmerged,
  rebuildable,
  panes,
}: Removal): string {
  const sections: [string, string[]][] = [
    ['Uncommitted changes', uncommitted],
    ['Untracked files', untracked],
    ['Ignored files', ignored],
    ['Unmerged commits', unmerged.map(({ id, subject }) => `${id.slice(0, 10)} ${subject}`)],
    ['Rebuildable folders, which are deleted for good', rebuildable],
    ['Running panes, which are stopped', panes.map((pane) => describePane(pane, null))],
  ];
  const lines = sections.flatMap(([title, items]) => {
    const more =
      items.length > SHOWN_EACH ? [`and ${items.length - SHOWN_EACH} more, which --dry-run --json lists`] : [];
    return items.length === 0
      ? []
      : [`${title}:`, ...[...items.slice(0, SHOWN_EACH), ...more].map((item) => `  ${item}`)];
  });
  const heading = `${fromHome(path)}${operation ? `, in the middle of a ${operation}` : ''}`;
  return [heading, ...(lines.length > 0 ? lines : ['It has nothing that its base lacks.'])].map(printable).join('\n');
}

function contentOf({ kind, task, files }: TrashEntry): string {
  if (task) return `the task ${task.id}, "${excerpt(task.title, 30)}"`;
  return kind === 'checkout' ? 'the checkout' : `changes to ${excerpt(listed(files, 2), 50)}`;
}

const totalSize = (entries: TrashEntry[]) => sizeOf(entries.reduce((sum, { bytes }) => sum + bytes, 0));

/** By any name that the task had, or by its id in the trash. */
export function removedTask(entries: TrashEntry[], reference: string): TrashEntry | undefined {
  const removed = entries.flatMap(({ task, ...entry }) => (task ? { ...entry, task } : []));
  const named = allNamed(reference, removed, ({ id, task, branch }) => [
    [id, task.id, task.title, branch ?? id],
    task.workspace,
  ]);
  const placeOf = ({ task, branch }: (typeof named)[number]) => `${task.workspace}/${branch}`;
  // Of several that had the same branch, the newest comes first.
  const [entry] = named;
  if (!entry || named.every((other) => placeOf(other) === placeOf(entry))) return entry;
  throw severalTasks(
    reference,
    named.map((one) => `${one.task.id} (${placeOf(one)})`),
  );
}

/** `find` gives the id in the trash of what an operand names. */
export async function restoreEach(
  api: Api,
  references: string[],
  options: { json?: boolean },
  find: (reference: string) => string,
): Promise<void> {
  await actOnEach(await findAll(references, (name) => ({ id: find(name), name })), options, {
    async act({ id }) {
      const restored = await api.trash.restore({ id, env: here().env });
      if (restored.notice) warn(restored.notice);
      return restored;
    },
    describe: ({ path }) => printable(fromHome(path)),
  });
}

interface RemovalFlags {
  deleteBranch?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

async function removeCheckouts(references: string[], options: RemovalFlags): Promise<void> {
  const { api } = await connect();
  const all = await api.checkouts.names(here());
  const { targets, several } = await findAll(references, async (reference) => {
    const checkout = await findCheckout(api, all, reference);
    return { id: checkout.path, name: nameOf(checkout) };
  });
  const place = here();
  const planned = targets.map((target) => ({ ...target, plan: api.checkouts.removal({ ...place, path: target.id }) }));
  const plans = await Promise.allSettled(planned.map(({ plan }) => plan));
  const checkouts = { targets: planned, several };
  if (options.dryRun)
    return actOnEach(checkouts, options, { act: ({ plan }) => plan, describe: describeRemoval, layout: 'section' });

  // One that cannot be removed is left out of the question, and fails in its turn.
  const removable = planned.filter((_, index) => plans[index]?.status === 'fulfilled');
  for (const { plan } of removable)
    (options.json ? process.stderr : process.stdout).write(`${describeRemoval(await plan)}\n`);
  if (removable.length > 0) await confirm(`Move ${allOf(removable.map(({ name }) => name))} to the trash?`, options);
  await actOnEach(checkouts, options, {
    holdsThisCommand: ({ id: path }) => isWithin(path, place.checkout),
    async act({ id: path, plan }) {
      const removal = await plan;
      const entry = await api.checkouts.remove({ ...place, path, deleteBranch: options.deleteBranch });
      if (entry.notice) warn(entry.notice);
      return { ...removal, ...entry };
    },
    describe: () => 'Removed. `paddock worktree restore` brings it back for 14 days.',
  });
}

export function removalCommands(program: Command, worktree: Command): void {
  worktree
    .command('rm')
    .description('list what a checkout holds, and move it to the trash for 14 days')
    .argument('<branch...>', CHECKOUT_HELP)
    .option('--delete-branch', 'its branch too; a restore brings that back')
    .option('--dry-run', 'only list')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(removeCheckouts);

  worktree
    .command('restore')
    .description('bring a removed checkout back, with its uncommitted, untracked and ignored files')
    .argument('<branch...>', `${CHECKOUT_HELP}, or its id in the trash`)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const { api } = await connect();
      const removed = (await api.trash.list({ checkout: pathThere() })).filter(({ kind }) => kind !== 'discard');
      await restoreEach(api, references, options, (reference) => {
        const entry =
          removed.find(
            ({ branch, id, path }) => branch === reference || id === reference || path === pathThere(reference),
          ) ?? removedTask(removed, reference);
        if (!entry)
          throw new PaddockError(
            'not-found',
            `No checkout "${reference}" of this repository is in the trash. \`paddock trash\` lists what is.`,
          );
        return entry.id;
      });
    });

  const trash = program
    .command('trash')
    .summary('list, restore or delete what was removed')
    .description('list, restore or delete removed checkouts and discarded changes');
  trash
    .command('ls', { isDefault: true })
    .description('list what is in the trash, and what it takes on disk')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const entries = await (await connect()).api.trash.list({});
      const rows = entries.map((entry) => [
        entry.id,
        age(entry.at),
        sizeOf(entry.bytes),
        entry.branch ?? '',
        contentOf(entry),
        fromHome(entry.path),
      ]);
      const listing = () =>
        `${table([['ID', 'AGE', 'SIZE', 'BRANCH', 'HOLDS', 'FROM'], ...rows])}\n${totalSize(entries)} in all. Each is kept for 14 days.`;
      show(entries, options, () => (entries.length > 0 ? listing() : 'The trash is empty.'));
    });

  trash
    .command('restore')
    .description('bring back a checkout or a task, or undo a discard')
    .argument('<id...>')
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const { api } = await connect();
      const entries = await api.trash.list({});
      await restoreEach(api, references, options, (reference) => {
        if (entries.some(({ id }) => id === reference)) return reference;
        throw new PaddockError(
          'not-found',
          `There is nothing "${reference}" in the trash. \`paddock trash\` lists what is.`,
        );
      });
    });

  trash
    .command('empty')
    .description('delete what is in the trash, for good')
    .argument('[ids...]', 'only these')
    .option(...YES_OPTION)
    .action(async (named: string[], options) => {
      const { api } = await connect();
      const entries = (await api.trash.list({})).filter(({ id }) => named.length === 0 || named.includes(id));
      const ids = named.length > 0 ? named : entries.map(({ id }) => id);
      if (ids.length === 0) return print('The trash is empty.');
      await confirm(`Delete ${count(ids.length, 'item')}, ${totalSize(entries)}, for good?`, options);
      const { notice } = await api.trash.empty({ ids });
      if (notice) warn(notice);
    });
}
