import { branchIn } from '../../git/base.ts';
import { branchOf, operationIn, statusOf } from '../../git/checkout.ts';
import type { Pane } from '../../panes/pane.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { CheckoutRef, Repositories } from '../checkouts/repositories.ts';
import { refusal } from './plan.ts';

/** The check of a result, in a folder and a pane that are yet to be made. */
export interface Check {
  commit: string;
  into: string;
  folder: string;
  pane: string;
  /** That pane's label. */
  purpose: string;
  /** For `sh`: the check, and all that is to run, which may set the folder up first. */
  line: string;
  script: string;
}

/** Whose commits are to be merged: a checkout's or a task's. */
export interface Source {
  /** A directory of its project, in any checkout. */
  place: CheckoutRef;
  key: string;
  branch: string | null;
  name: string;
  /** For a squash of several commits. */
  title: string;
  /** As it is now. It is asked again after a check, and fails if nothing may be merged. */
  head(): Promise<string>;
  base(): Promise<string>;
  /** For commits that are made elsewhere: brings them to the project, so that `head` has them. */
  save?(): Promise<void>;
  /** What is not merged, or null. */
  leftOut(): Promise<string | null>;
  /** For work that is not trusted. Its check runs in a new folder under `root`, and no hook of the user's runs. */
  sandbox?: { root: string; startCheck(check: Check): Promise<Pane> };
}

export function describeLeftOut(uncommitted: number, path: string): string | null {
  const changes = uncommitted === 1 ? 'One uncommitted change stays' : `${uncommitted} uncommitted changes stay`;
  return uncommitted === 0 ? null : `${changes} in ${path}. Only commits are merged.`;
}

export async function checkoutSource(
  repositories: Repositories,
  records: CheckoutRecords,
  place: CheckoutRef,
): Promise<Source> {
  const located = await repositories.locate(place);
  const { checkout } = located;
  const { path, git } = checkout;
  const branch = branchIn(located.worktree);
  const name = branch ?? located.worktree.head?.slice(0, 12) ?? path;
  return {
    place,
    key: reviewKey({ path }),
    branch,
    name,
    title: `Squash ${name}`,

    async head() {
      const operation = await operationIn(checkout);
      if (operation) throw refusal(`A ${operation} is in progress in ${path}. Finish or abort it first.`);
      if ((await branchOf(checkout)) !== branch) throw refusal(`${path} is no longer on ${name}.`);
      const head = await git.commit('HEAD');
      if (!head) throw refusal(`${path} has no commits yet.`);
      return head;
    },

    async base() {
      const [base, { base: chosen, shownAgainst }] = [await repositories.baseOf(located), records.get(path)];
      // A review may fall back on another base. A merge must not.
      if (chosen && chosen.name !== base?.name && chosen.name !== branch) {
        const why = branch && chosen.of && chosen.of !== branch ? `was chosen for ${chosen.of}` : 'is gone';
        throw refusal(`Its base, ${chosen.name}, ${why}. Name a branch to merge it into.`);
      }
      if (!base) throw refusal('It has no base. Name a branch to merge it into.');
      // With none chosen, it follows whatever branch the main checkout is on.
      if (!chosen && shownAgainst && shownAgainst !== base.name)
        throw refusal(
          `It was reviewed against ${shownAgainst}, and its base is now ${base.name}. Name a branch to merge it into.`,
        );
      return base.name;
    },

    leftOut: async () => describeLeftOut((await statusOf(checkout)).length, path),
  };
}
