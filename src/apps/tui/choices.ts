// What the pickers offer.

import { UNTRUSTED } from '../../client/checkouts.ts';
import { failuresOf } from '../../client/restore.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Comeback } from '../../protocol/contract/restore.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Size } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { atLeast, WIDE, wideLayout } from './layout.ts';
import type { OverlayHost } from './overlays/overlay.ts';
import type { Choice } from './overlays/picker.ts';

export interface LaunchContext {
  state: State;
  workspace: string;
  scheme: ColorScheme | undefined;
  terminal: Size;
}

const pathOf = ({ state, workspace }: LaunchContext) => state.workspaces[workspace]?.path ?? '/';

function installed({ api }: OverlayHost, launchContext: LaunchContext) {
  return api.groups.choices({
    path: pathOf(launchContext),
    config: launchContext.state.groups[launchContext.workspace]?.config ?? undefined,
  });
}

export async function workerChoices(host: OverlayHost, launchContext: LaunchContext): Promise<Choice[]> {
  const { workspace, scheme, terminal } = launchContext;
  const { agents, preferred } = await installed(host, launchContext);
  // The dock never sizes a pane, so a worker starts at a size that reads well there.
  const dock = atLeast(terminal, WIDE) ? wideLayout(terminal, { count: 2, selected: 0, alone: true }) : undefined;
  const size = dock?.tiles[0]?.body;
  const start = (agent: string | undefined, worktree?: { branch: string }) =>
    host.unlessMovedOn(host.api.groups.startWorker({ workspace, agent, scheme, size, worktree }), ({ id }) =>
      host.select(id),
    );
  return [...agents, { id: undefined, name: 'Shell' }].map(({ id: agent, name }) => ({
    label: name,
    preferred: agent === preferred?.id,
    start: () => start(agent),
    async isolate(branch) {
      await start(agent, { branch });
      const { untrusted } = await host.api.checkouts.setup({ checkout: pathOf(launchContext) });
      if (untrusted) throw new PaddockError('refused', UNTRUSTED);
    },
  }));
}

export async function mainChoices(host: OverlayHost, launchContext: LaunchContext): Promise<Choice[]> {
  const { state, workspace, scheme } = launchContext;
  const last = state.groups[workspace]?.main;
  const { agents, preferred } = await installed(host, launchContext);
  const start = (how: 'new' | 'resume', agent?: string) =>
    host.unlessMovedOn(host.api.groups.start({ workspace, scheme, how, agent }), () => host.enter(workspace));
  const resume = { label: `Resume the ${last?.agent} conversation`, preferred: true, start: () => start('resume') };
  const fresh = agents.map(({ id, name }) => ({
    label: name,
    preferred: id === preferred?.id,
    start: () => start('new', id),
  }));
  return last?.resumable ? [resume, ...fresh] : fresh;
}

export async function restoreChoices({ api }: OverlayHost): Promise<Choice[]> {
  const plan = await api.restore.plan({});
  const start = (chosen: Comeback[]) => async () => {
    const failures = failuresOf(await api.restore.run({ panes: chosen.map(({ pane }) => pane) }));
    if (failures.length > 0) throw new PaddockError('refused', failures.join('\n'));
  };
  const each = plan.map((comeback) => {
    const { name, agent, flags, title, notice } = comeback;
    const label = `${name}: ${[agent ?? 'a shell', ...flags].join(' ')}  ${notice ?? title ?? ''}`;
    return { label, start: start([comeback]) };
  });
  return plan.length > 1 ? [{ label: `All ${plan.length} of these`, start: start(plan) }, ...each] : each;
}
