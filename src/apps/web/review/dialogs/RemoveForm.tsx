import { useCallback, useState } from 'react';
import { checkoutName, repositoryAt } from '../../../../client/checkouts.ts';
import type { CheckoutInfo } from '../../../../protocol/checkout.ts';
import { useHostSession } from '../../app/context.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useResult } from '../../ui/result.ts';
import { tellOfRemoval } from '../actions.ts';
import { Names } from '../elements.tsx';
import { Tick, useLongSubmit } from './fields.tsx';

interface Props {
  checkout: Pick<CheckoutInfo, 'path' | 'branch'>;
  /** In place of its branch. */
  name?: string;
  close(): void;
}

export function RemoveForm({ checkout: info, name = checkoutName(info), close }: Props) {
  const hostSession = useHostSession();
  const { checkouts } = hostSession.client.api;
  const { path } = info;
  // Its own folder may be gone.
  const [checkout] = useState(repositoryAt(hostSession.state, path)?.id ?? path);
  const { value: removal, error: unknown } = useResult(
    useCallback(() => checkouts.removal({ checkout, path }), [checkouts, checkout, path]),
  );
  const [deleteBranch, setDeleteBranch] = useState(false);
  const { busy, error, submit } = useLongSubmit();
  const remove = submit(async () => {
    if (!removal) return;
    const { notice } = await checkouts.remove({ checkout, path, deleteBranch });
    close();
    if (hostSession.ui.getSnapshot().view === 'review') hostSession.showView('board');
    tellOfRemoval(hostSession, name, notice);
  });

  return (
    <form onSubmit={remove}>
      <h2>Remove {name}?</h2>
      <p>{path} goes to the trash, from where it can be restored for 14 days.</p>
      {removal && (
        <>
          {removal.operation && <p data-tone="attention">A {removal.operation} is in progress.</p>}
          <Names title="Panes that will be stopped" names={removal.panes.map(({ label }) => label)} />
          <Names
            title="Unmerged commits"
            names={removal.unmerged.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)}
          />
          <Names title="Uncommitted files" names={removal.uncommitted} />
          <Names title="Untracked files" names={removal.untracked} />
          <Names title="Ignored files" names={removal.ignored} />
          <Names title="Rebuildable, and deleted for good" names={removal.rebuildable} />
          {removal.branch && (
            <Tick checked={deleteBranch} onChange={setDeleteBranch}>
              Delete the branch too
            </Tick>
          )}
        </>
      )}
      <Failure>{error ?? unknown}</Failure>
      <footer>
        <button type="button" className="button" onClick={close}>
          Cancel
        </button>
        {removal && (
          <button type="submit" className="button destructive" aria-disabled={busy}>
            Remove
          </button>
        )}
      </footer>
    </form>
  );
}
