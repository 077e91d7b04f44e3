// What the pickers offer.

import { UNTRUSTED } from '../../../client/checkouts.ts';
import { briefLabel } from '../../../client/names.ts';
import { failuresOf } from '../../../client/restore.ts';
import type { Comeback } from '../../../protocol/contract/restore.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { OverlayHost } from '../overlays/overlay.ts';
import type { Choice } from '../overlays/picker.ts';

const pathOf = ({ host }: OverlayHost, workspace: string) => host.state.workspaces[workspace]?.path ?? '/';

const installed = (host: OverlayHost, workspace: string) =>
  host.api.groups.choices({
    path: pathOf(host, workspace),
    config: host.host.state.groups[workspace]?.config ?? undefined,
  });

export async function workerChoices(host: OverlayHost, workspace: string, size: Size | undefined): Promise<Choice[]> {
  const [{ agents, preferred }, scheme] = await Promise.all([installed(host, workspace), host.scheme()]);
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
      const { untrusted } = await host.api.checkouts.setup({ checkout: pathOf(host, workspace) });
      if (untrusted) throw new PaddockError('refused', UNTRUSTED);
    },
  }));
}

export async function mainChoices(host: OverlayHost, workspace: string): Promise<Choice[]> {
  const last = host.host.state.groups[workspace]?.main;
  const [{ agents, preferred }, scheme] = await Promise.all([installed(host, workspace), host.scheme()]);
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
    const { agent, flags, title, notice } = comeback;
    const note = notice ?? (title === comeback.label ? null : title);
    const label = `${briefLabel(comeback)}: ${[agent ?? 'a shell', ...flags].join(' ')}  ${note ?? ''}`;
    return { label, start: start([comeback]) };
  });
  const all = plan.length > 1 ? [{ label: `All ${plan.length} of these`, start: start(plan) }] : [];
  const none = {
    label: 'None, and end this offer',
    start: () => api.restore.decline({ panes: plan.map(({ pane }) => pane) }),
  };
  return [...all, ...each, none];
}
