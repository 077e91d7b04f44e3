import { FileDiff, GitBranch } from 'lucide-react';
import { checkoutName } from '../../../../client/checkouts.ts';
import type { Workspace } from '../../../../protocol/state.ts';
import { useHost, useHostSession } from '../../app/context.ts';
import { Actions } from '../../review/Actions.tsx';
import { ShortButton } from '../../review/elements.tsx';
import { Standing } from '../../review/Standing.tsx';
import { openReview } from '../../review/state.ts';
import { useRepository } from '../../review/watch.ts';

/** A workspace's main checkout, and the user's own worktrees that no agent has made a task of. */
export function OtherCheckouts({ workspace }: { workspace: Workspace }) {
  const hostSession = useHostSession();
  const { repository } = useRepository(workspace.path);
  const ofTasks = new Set(Object.values(useHost(({ state }) => state.tasks)).map(({ files }) => files));
  if (!repository) return null;
  return (
    <ul aria-label={`Checkouts of ${workspace.name}`}>
      {repository.checkouts
        .filter(({ path }) => !ofTasks.has(path))
        .map((checkout) => {
          const name = checkoutName(checkout);
          return (
            <li key={checkout.path} className="review-bar" aria-label={name}>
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
        })}
    </ul>
  );
}
