import { FileDiff, GitBranch } from 'lucide-react';
import { memo } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import type { CheckoutInfo, Repository } from '../../../../protocol/checkout.ts';
import type { Workspace } from '../../../../protocol/state.ts';
import { useHost, useHostSession } from '../../app/context.ts';
import { Actions } from '../../review/Actions.tsx';
import { ShortButton } from '../../review/elements.tsx';
import { Standing } from '../../review/Standing.tsx';
import { openReview } from '../../review/state.ts';
import { useRepository } from '../../review/watch.ts';
import { useGradually } from '../../ui/gradually.ts';

const ROWS_AT_ONCE = 12;

/** A workspace's main checkout, and the user's own worktrees that no agent has made a task of. */
export function OtherCheckouts({ workspace }: { workspace: Workspace }) {
  const { repository } = useRepository(workspace.path);
  return repository && <Rows workspace={workspace} repository={repository} />;
}

interface Props {
  workspace: Workspace;
  repository: Repository;
}

function Rows({ workspace, repository }: Props) {
  const ofTasks = new Set(Object.values(useHost(({ state }) => state.tasks)).map(({ files }) => files));
  const others = repository.checkouts.filter(({ path }) => !ofTasks.has(path));
  return (
    <ul aria-label={`Checkouts of ${workspace.name}`}>
      {useGradually(others, ROWS_AT_ONCE).map((checkout) => (
        <Row key={checkout.path} workspace={workspace} repository={repository} checkout={checkout} />
      ))}
    </ul>
  );
}

const Row = memo(({ workspace, repository, checkout }: Props & { checkout: CheckoutInfo }) => {
  const hostSession = useHostSession();
  const name = checkoutName(checkout);
  return (
    <li className="review-bar" aria-label={name}>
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
    </li>
  );
});
