import { useVirtualizer } from '@tanstack/react-virtual';
import { FileDiff, GitBranch } from 'lucide-react';
import { memo, useState } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import type { CheckoutInfo, Repository } from '../../../../protocol/checkout.ts';
import type { Workspace } from '../../../../protocol/state.ts';
import { useHost, useHostSession } from '../../app/context.ts';
import { Actions } from '../../review/Actions.tsx';
import { ShortButton } from '../../review/elements.tsx';
import { Standing } from '../../review/Standing.tsx';
import { openReview } from '../../review/state.ts';
import { useRepository } from '../../review/watch.ts';

/** In pixels, until a row has been measured. */
const USUAL_HEIGHT = 37;

/** A workspace's main checkout, and the user's own worktrees that no agent has made a task of. */
export function OtherCheckouts({ workspace }: { workspace: Workspace }) {
  const { repository } = useRepository(workspace.path);
  return repository && <Rows workspace={workspace} repository={repository} />;
}

interface Props {
  workspace: Workspace;
  repository: Repository;
}

/** As with the cards above them, only those in view are in the page. The list is at the top of what scrolls it. */
function Rows({ workspace, repository }: Props) {
  const ofTasks = new Set(Object.values(useHost(({ state }) => state.tasks)).map(({ files }) => files));
  const others = repository.checkouts.filter(({ path }) => !ofTasks.has(path));
  const [list, setList] = useState<HTMLElement | null>(null);
  const virtual = useVirtualizer({
    count: others.length,
    getScrollElement: () => list?.parentElement ?? null,
    getItemKey: (index) => others[index]?.path ?? index,
    estimateSize: () => USUAL_HEIGHT,
    overscan: 4,
  });
  return (
    <ul
      ref={setList}
      className="other-checkouts"
      aria-label={`Checkouts of ${workspace.name}`}
      style={{ height: virtual.getTotalSize() }}
    >
      {virtual.getVirtualItems().map(({ index, start }) => {
        const checkout = others[index] as CheckoutInfo;
        return (
          <li
            key={checkout.path}
            ref={virtual.measureElement}
            className="review-bar"
            data-index={index}
            style={{ top: start }}
            aria-label={checkoutName(checkout)}
            aria-posinset={index + 1}
            aria-setsize={others.length}
          >
            <Row workspace={workspace} repository={repository} checkout={checkout} />
          </li>
        );
      })}
    </ul>
  );
}

const Row = memo(({ workspace, repository, checkout }: Props & { checkout: CheckoutInfo }) => {
  const hostSession = useHostSession();
  const name = checkoutName(checkout);
  return (
    <>
      <GitBranch />
      <p className="truncate" title={checkout.path}>
        <strong>{name}</strong> <small>{checkout.main ? workspace.name : 'your worktree'}</small>
      </p>
      <div className="review-gap">
        <Standing checkout={checkout} />
      </div>
      <Actions repository={repository} checkout={checkout}>
        {!checkout.error && (
          <ShortButton
            icon={FileDiff}
            title="Review"
            aria-label={`Review ${name}`}
            onClick={() => openReview(hostSession, checkout.path)}
          />
        )}
      </Actions>
    </>
  );
});
