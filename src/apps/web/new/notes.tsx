// What the New box says of the place that was chosen.

import { useCallback } from 'react';
import { holding, sharingWarning } from '../../../client/checkouts.ts';
import type { SandboxKind } from '../../../protocol/task.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { describeStatus, useSandboxStatus } from '../tasks/sandboxes.ts';
import { useResult } from '../ui/result.ts';

/** Whether that kind of sandbox works here, or else how to fix it. */
export function SandboxNote({ path, kind }: { path: string; kind: SandboxKind }) {
  const { value, error } = useSandboxStatus(path);
  const status = value?.find((each) => each.kind === kind);
  return (
    <p className="new-note" role="status" data-tone={status?.problem ? 'failure' : undefined}>
      {status ? describeStatus(status) : (error ?? 'Trying it…')}
    </p>
  );
}

/** Says so if the branch has a checkout already, and who works there. */
export function SharingNote({ path, branch }: { path: string; branch: string }) {
  const { api } = useHostSession().client;
  const panes = useHost(({ state }) => state.panes);
  const { value: checkouts = [] } = useResult(useCallback(() => api.checkouts.names({ checkout: path }), [api, path]));
  const taken = checkouts.slice(1).find((checkout) => checkout.branch === branch);
  if (!taken) return null;
  const there = Object.values(panes).filter(({ cwd }) => holding(checkouts, cwd) === taken);
  return (
    <p data-tone="attention" role="status">
      {sharingWarning(branch, there) ??
        `${branch} has a checkout already. The agent will share its files with whatever runs there.`}
    </p>
  );
}
