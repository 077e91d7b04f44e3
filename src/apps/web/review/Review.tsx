import { ChevronLeft, GitFork } from 'lucide-react';
import { checkoutName, holding } from '../../../client/checkouts.ts';
import type { CheckoutInfo } from '../../../protocol/checkout.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useDevice, useHostSession } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Select } from '../ui/Select.tsx';
import { Actions } from './Actions.tsx';
import { Changes } from './changes/Changes.tsx';
import { Clashes, PanesOf, Standing } from './Standing.tsx';
import { openReview, reviewing } from './state.ts';
import { useRepository } from './watch.ts';

export function Review({ workspace }: { workspace: Workspace }) {
  const directory = useSource(reviewing, ({ directory }) => directory) ?? workspace.path;
  return <ReviewOf key={directory} directory={directory} />;
}

function ReviewOf({ directory }: { directory: string }) {
  const hostSession = useHostSession();
  const batch = useSource(reviewing, ({ batch }) => batch);
  const { repository, revisions, error } = useRepository(directory);
  const checkouts = repository?.checkouts.filter(({ error }) => !error) ?? [];
  const checkout = holding(checkouts, directory);
  // A phone's header has its own way back.
  const phone = useDevice(({ phone }) => phone);
  const toCheckouts = () => hostSession.showView('checkouts');
  const back = <IconButton icon={phone ? GitFork : ChevronLeft} label="All checkouts" onClick={toCheckouts} />;
  const changesOf = ({ path, base, ahead }: CheckoutInfo) => (
    <Changes
      subject={{ checkout: path }}
      readOnly={false}
      revision={revisions?.[path]}
      scope={batch || ahead > 0 ? 'base' : 'uncommitted'}
      base={base}
      narrow={batch !== null}
    />
  );

  if (error || !repository || !checkout) {
    return (
      <div className="view">
        {(error || revisions) && (
          <EmptyState icon={GitFork} title="Nothing to review">
            <p>{error ?? 'That checkout is gone.'}</p>
            <button type="button" className="button" onClick={toCheckouts}>
              All checkouts
            </button>
          </EmptyState>
        )}
      </div>
    );
  }

  if (batch) {
    return (
      <div className="view">
        <div className="review-bar">
          {back}
          <h2 className="truncate">
            {batch} <small>one prompt</small>
          </h2>
        </div>
        <div className="comparison">
          {checkouts
            .filter((each) => each.batch === batch)
            .map((each) => (
              <section key={each.path} aria-label={checkoutName(each)}>
                <div className="review-bar">
                  <button
                    type="button"
                    className="comparison-name truncate"
                    title="Review it alone"
                    onClick={() => openReview(hostSession, each.path)}
                  >
                    {checkoutName(each)}
                  </button>
                  <Actions repository={repository} checkout={each} committing />
                </div>
                <PanesOf checkout={each} />
                {changesOf(each)}
              </section>
            ))}
        </div>
      </div>
    );
  }

  return (
    <div className="view">
      <div className="review-bar">
        {back}
        <Select
          label="Checkout"
          value={checkout.path}
          options={Object.fromEntries(checkouts.map((each) => [each.path, checkoutName(each)]))}
          onChange={(path) => openReview(hostSession, path)}
        />
        <div className="review-gap">
          <Standing checkout={checkout} />
          <PanesOf checkout={checkout} />
        </div>
        <Actions repository={repository} checkout={checkout} committing />
      </div>
      <Clashes repository={repository} of={checkout} />
      {changesOf(checkout)}
    </div>
  );
}
