import { Columns3, FileDiff, GitBranch, GitFork, Trash2 } from 'lucide-react';
import { checkoutName } from '../../../client/checkouts.ts';
import type { CheckoutInfo, Repository } from '../../../protocol/checkout.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession } from '../app/context.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Actions } from './Actions.tsx';
import { isolatedAgent } from './index.tsx';
import { Clashes, PanesOf, Standing } from './Standing.tsx';
import { openDialog, openReview } from './state.ts';
import { useRepository } from './watch.ts';

export function Checkouts({ workspace }: { workspace: Workspace }) {
  const hostSession = useHostSession();
  const { repository, error } = useRepository(workspace.path);
  const { title, icon: Icon, run } = isolatedAgent(hostSession);
  if (error) {
    return (
      <div className="view">
        <EmptyState icon={GitFork} title="No checkouts">
          <p>{error}</p>
        </EmptyState>
      </div>
    );
  }
  const checkouts = repository?.checkouts ?? [];
  const batches = [...new Set([null, ...checkouts.map(({ batch }) => batch)])];

  return (
    <div className="view">
      <div className="review-bar">
        <button data-changes type="button" className="button" onClick={run}>
          <Icon />
          {title}
        </button>
        <span className="review-gap" />
        <button
          data-changes
          type="button"
          className="button quiet"
          onClick={() => openDialog({ type: 'trash', directory: workspace.path })}
        >
          <Trash2 />
          Trash
        </button>
      </div>
      {repository && <Clashes repository={repository} />}
      <div className="checkouts">
        {!repository && <p className="caption unhurried">Asking git…</p>}
        {repository && batches.map((batch) => <Batch key={batch} repository={repository} batch={batch} />)}
        {checkouts.length === 1 && (
          <EmptyState icon={GitFork} title="Only the main checkout">
            <p>An isolated agent works in a checkout of its own, on its own branch, so that it disturbs no other.</p>
          </EmptyState>
        )}
      </div>
    </div>
  );
}

/** The checkouts that were given one prompt or, for no `batch`, all the others. */
function Batch({ repository, batch }: { repository: Repository; batch: string | null }) {
  const hostSession = useHostSession();
  const checkouts = repository.checkouts.filter((checkout) => checkout.batch === batch);
  return (
    <section>
      {batch && (
        <div className="batch-heading">
          <h2 className="truncate">
            {batch} <small>one prompt</small>
          </h2>
          {checkouts.length > 1 && (
            <button
              type="button"
              className="button"
              aria-label={`Compare ${batch}`}
              onClick={() => openReview(hostSession, repository.id, batch)}
            >
              <Columns3 />
              Compare
            </button>
          )}
        </div>
      )}
      <ul>
        {checkouts.map((checkout) => (
          <Entry key={checkout.path} repository={repository} checkout={checkout} />
        ))}
      </ul>
    </section>
  );
}

function Entry({ repository, checkout }: { repository: Repository; checkout: CheckoutInfo }) {
  const hostSession = useHostSession();
  const name = checkoutName(checkout);
  return (
    <li className="checkout" aria-label={name}>
      <GitBranch />
      <div className="checkout-facts">
        <p className="truncate" title={checkout.path}>
          <strong>{name}</strong> {checkout.main && <small>main checkout</small>}
        </p>
        <Standing checkout={checkout} />
        <PanesOf checkout={checkout} />
      </div>
      <div className="checkout-actions">
        <Actions repository={repository} checkout={checkout}>
          {!checkout.error && (
            <button
              type="button"
              className="button"
              aria-label={`Review ${name}`}
              onClick={() => openReview(hostSession, checkout.path)}
            >
              <FileDiff />
              Review
            </button>
          )}
        </Actions>
      </div>
    </li>
  );
}
