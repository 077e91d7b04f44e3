import { type Command, Option } from 'commander';
import type { Repository } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import type { Task } from '../../../protocol/task.ts';
import { listed } from '../../../protocol/text.ts';
import { JSON_OPTION, parseAgents, YES_OPTION } from '../arguments.ts';
import { CHECKOUT_HELP, connectTo, here, nameOf, offerTrust, placeOf, showSetup } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect, connectInsisting } from '../connect.ts';
import { describeGrants, GRANTS_QUESTION } from '../grants.ts';
import { mergeEach, mergeOptions } from '../merging.ts';
import { workspaceNames } from '../names.ts';
import { actOnEach, findAll } from '../operands.ts';
import { count, fromHome, print, show, table, warn } from '../output.ts';
import { paneTable } from '../pane-text.ts';
import { pathThere } from '../target.ts';
import { describeOpened, pullRequestOptions } from './task-pr.ts';
import { removalCommands } from './trash.ts';

function withClashes({ checkouts, clashes }: Repository) {
  const clashesOf = (path: string) =>
    clashes.flatMap(({ between, files }) => {
      const other =
        between.includes(path) &&
        checkouts.find((checkout) => checkout.path !== path && between.includes(checkout.path));
      return other ? { branch: other.branch, path: other.path, files } : [];
    });
  return checkouts.map((checkout) => ({ ...checkout, conflicts: clashesOf(checkout.path) }));
}

/** A clone's path is left out, since nothing should be run there. */
const taskRow = ({ branch, base, status, commits, sandbox }: Task) => [
  branch,
  base,
  [status, commits > 0 && status !== 'done' && `${commits} ahead`].filter(Boolean).join(', '),
  sandbox === 'host' ? '(a task on the host)' : `(a task in ${sandbox})`,
];

/** `others` are the tasks that have no worktree. */
function checkoutTable(rows: ReturnType<typeof withClashes>, others: Task[]): string {
  const cells = rows.map(({ branch, base, ahead, behind, uncommitted, operation, error, path }) => {
    const notes = [
      ahead && `${ahead} ahead`,
      behind && `${behind} behind`,
      uncommitted && `${uncommitted} uncommitted`,
      operation && `in a ${operation}`,
    ];
    return [
      branch ?? '(detached)',
      base?.replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, '$1') ?? '',
      error ?? (notes.filter(Boolean).join(', ') || 'clean'),
      fromHome(path),
    ];
  });
  return table([['BRANCH', 'BASE', 'STATE', 'PATH'], ...cells, ...others.map(taskRow)]);
}

const findPlaces = (api: Api, references: string[], options?: { orTask: boolean }) =>
  findAll(references, async (name) => {
    const place = await placeOf(api, name, options);
    return { id: place.task ?? place.checkout, name, place };
  });

function mergeCommand(worktree: Command): void {
  mergeOptions(worktree.command('merge'))
    .summary("merge a checkout's commits into its base")
    .description(
      "Works out the result in a checkout of its own, runs the project's check there, and only then moves the base. Uncommitted work is never overwritten or stashed. Several are merged in order.",
    )
    .argument('<branch...>', CHECKOUT_HELP)
    .addOption(new Option(...YES_OPTION).hideHelp())
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const api = await connectInsisting();
      const { targets, several } = await findPlaces(api, references, { orTask: true });
      // They are of one repository, so they have the same settings.
      if (targets[0] && options.check === undefined && process.stdin.isTTY)
        await offerTrust(api, targets[0].place, { suggests: false });
      const sources = targets.map(({ id, name, place: { checkout, task } }) => ({
        id,
        name,
        work: { checkout, task },
      }));
      await mergeEach(api, { targets: sources, several }, { handOver: false, ...options });
    });
}

export function worktreeCommands(program: Command): void {
  const worktree = program
    .command('worktree')
    .summary('list, merge, remove and restore linked worktrees')
    .description('list, merge, remove and restore linked worktrees; `paddock new --worktree` makes one');
  worktree
    .command('ls')
    .description(
      "list this repository's linked worktrees and its tasks in sandboxes, and warn of changes that would conflict",
    )
    .option('--all', 'the main checkout too')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      const [repository, others] = await Promise.all([
        api.checkouts.list({ ...here(), only: options.json ? undefined : 'checkouts' }),
        options.json ? [] : api.tasks.list({ path: pathThere(), withoutWorktree: true }),
      ]);
      const rows = withClashes(repository).filter(({ main }) => options.all || !main);
      show(rows, options, () =>
        rows.length + others.length > 0
          ? checkoutTable(rows, others)
          : 'No worktrees. `paddock new --worktree BRANCH` makes one.',
      );
      const all = withClashes(options.json ? repository : await api.checkouts.list({ ...here(), only: 'clashes' }));
      for (const [index, checkout] of all.entries()) {
        const later = checkout.conflicts.filter(({ path }) => all.findIndex((other) => other.path === path) > index);
        for (const other of later)
          warn(`${nameOf(checkout)} and ${nameOf(other)} would conflict in ${listed(other.files)}.`);
      }
    });

  worktree
    .command('fan-out')
    .description('give one prompt to several agents, each in a new checkout')
    .argument('<branch>', "how each new branch's name starts")
    .argument('<prompt>')
    .requiredOption('--agents <ids>', 'with commas; one may repeat, or be ID:MODEL', parseAgents)
    .option('--base <branch>', "what they start from (default: this checkout's branch)")
    .option(...JSON_OPTION)
    .action(async (branch: string, prompt: string, options) => {
      const { api } = await connect();
      await offerTrust(api, here());
      const { agents } = options;
      const { panes, failures } = await api.checkouts.fanOut({ ...here(), branch, prompt, agents, base: options.base });
      const workspaces = await workspaceNames(api);
      show(panes, options, () => (panes.length > 0 ? paneTable(panes, workspaces) : ''));
      if (failures.length > 0)
        throw new PaddockError('refused', `${count(failures.length, 'agent')} did not start.\n${failures.join('\n')}`);
    });

  worktree
    .command('base')
    .description('choose what a checkout is compared with, and merged into')
    .argument('<branch>', CHECKOUT_HELP)
    .argument('<base>', 'a branch or a commit')
    .action(async (reference: string, base: string) => {
      const { api, place } = await connectTo(reference);
      await api.checkouts.setBase({ ...place, base });
    });

  mergeCommand(worktree);

  pullRequestOptions(
    worktree
      .command('pr')
      .description("push a checkout's branch and open a pull request, as `task pr` does")
      .argument('<branch...>', CHECKOUT_HELP),
  ).action(async (references: string[], { json, ...request }) => {
    const { api } = await connect();
    await actOnEach(
      await findPlaces(api, references),
      { json },
      {
        act: ({ place }) => api.checkouts.openPullRequest({ ...place, ...request }),
        describe: describeOpened,
      },
    );
  });

  removalCommands(program, worktree);

  program
    .command('trust')
    .summary("agree to what this project's paddock.toml asks for")
    .description(
      "read and agree to the commands and grants in this project's paddock.toml, or to suggested settings for checkouts if it has none",
    )
    .option(...YES_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      const { checkout: path } = here();
      const { untrusted: grants } = await api.groups.grants({ path });
      // A project that is no repository has no checkouts.
      const setup = await api.checkouts.setup(here()).catch((error) => (grants ? null : Promise.reject(error)));
      // Agreeing to grants must not take suggested settings with it, so those wait for the next time.
      const offer = setup && (setup.untrusted || !grants) ? showSetup(setup) : null;
      if (!offer && !grants) return warn('There is nothing new to trust here.');
      if (grants) process.stderr.write(`${describeGrants(grants).join('\n')}\n`);
      await confirm(offer?.question ?? GRANTS_QUESTION, options);
      if (offer) await api.checkouts.trust({ ...here(), digest: offer.digest });
      if (grants) await api.groups.trust({ path, digest: grants.digest });
      const isAdded = offer && !setup?.untrusted;
      print(isAdded ? 'Added to paddock.toml, and trusted.' : 'Trusted. These settings apply until they are changed.');
    });
}
