import { PaddockError } from '../../../protocol/errors.ts';
import type { Task } from '../../../protocol/task.ts';
import type { OverlayHost } from '../overlays/overlay.ts';
import { confirm } from '../overlays/question.ts';
import { afterTrust } from '../overlays/trust.ts';

export function check(host: OverlayHost, { id, project, title }: Task): Promise<unknown> {
  const { api } = host;
  return afterTrust(host, { api, checkout: project }, async () => {
    host.tell('Checking…');
    const { check } = await api.tasks.check({ task: id });
    host.tell(`The check of ${title} ${check.state === 'stale' ? 'is out of date already' : check.state}.`);
  });
}

export async function fix(host: OverlayHost, { id }: Task): Promise<void> {
  await host.api.tasks.fix({ task: id });
  host.tell('Sent to its agent.');
}

export function toggleDevServer(host: OverlayHost, { id, project, devServer }: Task): Promise<unknown> {
  const { api } = host;
  return afterTrust(host, { api, checkout: project }, async () => {
    const task = await api.tasks.run({ task: id, stop: devServer !== null });
    host.tell(task.devServer ? `It runs on http://localhost:${task.devServer.port}` : 'The dev server has stopped.');
  });
}

export function cancel(host: OverlayHost, { id, title }: Task): void {
  const { api } = host;
  confirm(host, 'Cancel the task?', `${title}\n\nIts work stays, and it can be retried.`, 'cancel it', () =>
    api.tasks.cancel({ task: id }),
  );
}

/** What is left out stays on the screen as an error. */
async function queueUnchanged(host: OverlayHost, path: string, shown: Task[]): Promise<void> {
  const { api } = host;
  const { ready } = await api.merges.ready({ path });
  const same = shown.filter(({ id, head }) => ready.some((now) => now.id === id && now.head === head));
  const work = same.map(({ project, id }) => ({ checkout: project, task: id }));
  const added =
    work.length > 0 ? await api.merges.add({ work, remove: true, waits: false, key: crypto.randomUUID() }) : [];
  const leftOut = shown.flatMap((task) => {
    const why = same.includes(task) ? added[same.indexOf(task)]?.refusal : 'It has changed since the question.';
    return why ? `${task.title} is left out. ${why}` : [];
  });
  const queued = `${shown.length - leftOut.length} in the merge queue.`;
  if (leftOut.length > 0) throw new PaddockError('refused', [queued, ...leftOut].join('\n'));
  host.tell(`${queued} ${host.keys.label('queue')} shows it.`);
}

/** Of one workspace. A task that gains a commit after this has asked is left out. */
export async function mergeReady(host: OverlayHost, path: string): Promise<void> {
  const { api } = host;
  await host.unlessMovedOn(api.merges.ready({ path }), ({ ready, others }) => {
    const leftOut = others.map(({ task, why }) => `${task.title} is left out, since ${why}.`);
    if (ready.length === 0) return host.tell(leftOut[0] ?? 'No task of this workspace is ready.');
    const text = [...ready.map(({ title }) => `• ${title}`), '', ...leftOut].join('\n').trimEnd();
    const merge = () => queueUnchanged(host, path, ready);
    confirm(host, 'Merge all that are ready?', text, 'merge them, and clean up', () =>
      afterTrust(host, { api, checkout: path }, merge),
    );
  });
}
