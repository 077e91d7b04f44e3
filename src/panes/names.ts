import type { Stored } from '../platform/store.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { foldName, isNamed } from '../protocol/names.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { TaskName } from '../protocol/task.ts';
import { listed } from '../protocol/text.ts';
import type { Pane } from './pane.ts';

/** Short, and easy to say and to type. */
export const PANE_NAMES = `
  acorn alder amber aspen badger barley beech birch blaze bramble breeze brook cedar chalk cider clover cobalt comet
  copper cricket daisy dapple delta dune eddy elm ember fable falcon fern finch flint fox gale ginger glen gorse grove
  hazel heron holly ibis indigo iris ivy jasper juniper kelp kestrel kite lark lichen linden lotus lupin mango maple
  meadow mica mint moss nettle nimbus nutmeg oak olive onyx opal otter pebble pine plum poppy quail quill raven reed
  ridge robin rusty saffron sage slate sorrel spruce stoat swift tansy teal thistle topaz tulip umber vale violet
  walnut willow wren yarrow yew zephyr zinnia`
  .trim()
  .split(/\s+/);

/** How many names are remembered, so that a name in a script or a memory does not soon mean another pane. */
export const RECENT_NAMES = 50;

/** `taken` holds folded names. `recent` has the newest last. */
export function pickName(taken: ReadonlySet<string>, recent: readonly string[], random = Math.random): string {
  for (let round = 1; ; round++) {
    const free = PANE_NAMES.map((name) => (round === 1 ? name : `${name}${round}`)).filter((name) => !taken.has(name));
    const unused = free.filter((name) => !recent.includes(name));
    const name = unused[Math.floor(random() * unused.length)] ?? recent.find((name) => free.includes(name));
    if (name) return name;
  }
}

export function assertValidName(name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]{0,39}$/u.test(name) && name === name.trim()) return;
  throw new PaddockError(
    'invalid',
    'A name has 1 to 40 letters, digits, spaces, dots, dashes or underscores, and starts with a letter or a digit.',
  );
}

/** Gives panes their handles, and finds a pane by any name that it answers to. */
export class PaneNames {
  constructor(
    private readonly recent: Stored<string[]>,
    private readonly feed: Feed,
    private readonly tasks: { named(reference: string): TaskName[]; find(reference: string): TaskName },
  ) {}

  fresh(panes: Pane[]): string {
    const recent = this.recent.get() ?? [];
    const name = pickName(new Set(panes.map(({ record }) => foldName(record.name))), recent);
    this.recent.putOrRetry([...recent.filter((other) => other !== name), name].slice(-RECENT_NAMES));
    return name;
  }

  find(reference: string, panes: Pane[]): Pane {
    const { workspaces } = this.feed.state;
    const workspaceOf = ({ record: { workspace } }: Pane) => (workspace ? workspaces[workspace]?.name : undefined);
    const byHandle = panes.find((one) => isNamed(reference, [one.record.name], workspaceOf(one)));
    // Work may come to share a handle's name, and input must not go to the wrong one of the two.
    if (byHandle?.record.named && byHandle.record.name === reference) return byHandle;
    const task = this.tasks.named(reference).length > 0 ? this.tasks.find(reference) : undefined;
    const named = panes.filter(
      (one) => one === byHandle || (task && one.marks.leadsTask && one.marks.task?.id === task.id),
    );
    const running = named.filter((one) => one.running || one === byHandle);
    const meant = running.length > 0 ? running : named;
    // An agent chooses its conversation's title, so that never takes a name from another pane or a task.
    const [pane, ...others] =
      byHandle || task ? meant : panes.filter((one) => isNamed(reference, [one.info.label], workspaceOf(one)));
    if (pane && others.length === 0) return pane;
    if (pane) {
      const choices = [pane, ...others].map(({ info: { id, name, task, workspace } }) => {
        const where = [workspace && workspaces[workspace]?.name, task?.branch].filter(Boolean).join('/');
        return `${isNamed(reference, [name], undefined) ? id : name} (${where})`;
      });
      throw new PaddockError('invalid', `"${reference}" names several panes: ${listed(choices)}. Name one of those.`);
    }
    if (task) throw new PaddockError('not-found', `The task "${reference}" has no pane now.`);
    const names = panes.flatMap(({ info: { name, task } }) => (task ? [name, task.branch] : name));
    const advice = didYouMean(reference, names) || ' `paddock ls` lists them.';
    throw new PaddockError('not-found', `There is no pane "${reference}".${advice}`);
  }
}
