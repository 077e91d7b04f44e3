import { GitFork } from 'lucide-react';
import { checkoutName, holding } from '../../../client/checkouts.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useUi } from '../app/context.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Actions } from './Actions.tsx';
import { Changes } from './changes/Changes.tsx';
import { BackToBoard } from './elements.tsx';
import { Clashes, PanesOf, Standing } from './Standing.tsx';
import { useRepository } from './watch.ts';

/** The changes of a checkout that is no task's. */
export function Review({ workspace }: { workspace: Workspace }) {
  const directory = useUi(({ checkout }) => checkout) ?? workspace.path;
  return <ReviewOf key={directory} directory={directory} />;
}

function ReviewOf({ directory }: { directory: string }) {
  const { repository, revisions, error } = useRepository(directory);
  const checkout = holding(repository?.checkouts.filter(({ error }) => !error) ?? [], directory);
  if (error || !repository || !checkout) {
    return (
      <div className="view">
        {(error || revisions) && (
          <EmptyState icon={GitFork} title="Nothing to review">
            <p>{error ?? 'That checkout is gone.'}</p>
          </EmptyState>
        )}
      </div>
    );
  }
  const { path, base, ahead } = checkout;
  return (
    <div className="view">
      <div className="review-bar">
        <BackToBoard />
        <h2 className="truncate">{checkoutName(checkout)}</h2>
        <div className="review-gap">
          <Standing checkout={checkout} />
          <PanesOf checkout={checkout} />
        </div>
        <Actions repository={repository} checkout={checkout} committing />
      </div>
      <Clashes repository={repository} of={checkout} />
      <Changes
        subject={{ checkout: path }}
        readOnly={false}
        revision={revisions?.[path]}
        scope={ahead > 0 ? 'base' : 'uncommitted'}
        base={base}
      />
    </div>
  );
}
