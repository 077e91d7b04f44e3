// Opening, splitting, resizing, renaming and closing panes.

import { alsoEnds } from '../../../client/daemons.ts';
import { briefLabel } from '../../../client/names.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Task } from '../../../protocol/task.ts';
import { arrange, borderAround, type Direction, fits, positionOf, withBorderAt, withSplit } from '../layout/splits.ts';
import { confirm, Question, TextQuestion } from '../overlays/question.ts';
import { isShell } from '../shells.ts';
import type { Tui } from '../tui.ts';

const RESIZE_STEP = { right: 5, down: 2 };

/** In the selection's checkout, or with `beside` in that pane's own directory. */
async function startShell(tui: Tui, beside: Pane | undefined): Promise<Pane> {
  const { api, view, state, selection } = tui;
  const task = view.entry?.task;
  const workspace = selection.workspace === undefined ? undefined : state.workspaces[selection.workspace];
  const scheme = await tui.scheme();
  if (task?.checkout === 'clone') return api.tasks.open({ task: task.id, mode: 'inspect', scheme });
  const isLocal = beside?.exitCode === null && !beside.plainHost && !beside.assistant;
  const here = isLocal ? await api.panes.whereabouts({ pane: beside.id }).catch(() => undefined) : undefined;
  const cwd = here?.cwd ?? task?.files ?? workspace?.path;
  if (cwd === undefined) throw new PaddockError('refused', 'This host has no workspace to open a shell in.');
  return api.panes.create({ cwd, workspace: workspace?.id, scheme });
}

export function split(tui: Tui, direction: Direction, { inCheckout = false } = {}): void {
  const { tree, leaf, target, entry } = tui.view;
  const isShown = tree === entry?.tree && tree !== undefined && leaf !== undefined;
  if (isShown && !fits(arrange(withSplit(tree, leaf, direction, ''), tui.room))) {
    tui.tell('There is no room for another split.');
    return;
  }
  const { client } = tui;
  tui.cover.lift();
  tui.selection.zoomed = false;
  const started = startShell(tui, inCheckout ? undefined : target).then((pane) => {
    if (isShown && tui.client === client) tui.saveSplits(withSplit(tree, leaf, direction, pane.id));
    return pane;
  });
  tui.selectOnceStarted(started);
}

/** A task's shell shows beside its agent. Any other is an entry of its own. */
export function openShell(tui: Tui): void {
  if (tui.view.entry?.task) {
    split(tui, 'down', { inCheckout: true });
    return;
  }
  tui.cover.lift();
  tui.selectOnceStarted(startShell(tui, undefined));
}

export function resize(tui: Tui, direction: Direction, sign: -1 | 1): void {
  const { tree, leaf } = tui.view;
  const border = leaf === undefined ? undefined : borderAround(tui.arrangement, leaf, direction);
  if (tree && border) tui.saveSplits(withBorderAt(tree, border, positionOf(border) + sign * RESIZE_STEP[direction]));
  else tui.tell('There is no border to move that way.');
}

export function rename(tui: Tui, pane: Pane): void {
  const { api } = tui;
  const take = (name: string) => api.panes.rename({ pane: pane.id, name });
  tui.open(new TextQuestion(tui, { title: `Rename ${briefLabel(pane)}`, label: 'Name', text: '', take }));
}

async function stop(tui: Tui, pane: Pane): Promise<void> {
  // In a group, a pane that goes while it is under control is an error.
  if (tui.view.group) tui.control.release();
  const { notice } = await tui.api.panes.stop({ pane: pane.id });
  if (notice) tui.tell(notice);
}

async function remove(tui: Tui, { id: task, actions }: Task): Promise<void> {
  const { notice } = await tui.api.tasks.remove({ task, force: !actions.includes('remove') });
  tui.tell(notice ?? `Moved to the trash. ${tui.keys.label('trash')} has it for 14 days.`);
}

function closeTask(tui: Tui, task: Task, pane: Pane | undefined): void {
  const isAtWork = task.status === 'running' || task.status === 'held';
  const text = `${task.title}\n${task.branch}\n\n${isAtWork ? 'It is still at work. ' : ''}The trash keeps a task, with all its files, for 14 days.`;
  const paneAlone = pane ? [{ key: 'p', does: 'close only this pane', act: () => stop(tui, pane) }] : [];
  const replies = [
    { key: 'y', does: 'move the task to the trash', act: () => remove(tui, task) },
    ...paneAlone,
    { key: 'n', does: 'leave it' },
  ];
  tui.open(new Question(tui, { title: 'Close', text, replies }));
}

/** Only a shell at its prompt, which has left nothing running, is closed without a question. */
export async function close(tui: Tui): Promise<void> {
  const { entry, target } = tui.view;
  if (entry?.task && target === entry.pane) return closeTask(tui, entry.task, target);
  if (!target) return tui.tell('No pane is selected.');
  const mayBeIdle =
    isShell(target) && !target.agent && !target.sandbox && !target.plainHost && target.exitCode === null;
  const daemons = alsoEnds(await tui.api.panes.daemons({ panes: [target.id] }));
  if (mayBeIdle && !daemons && !(await tui.api.panes.whereabouts({ pane: target.id })).busy) return stop(tui, target);
  const ends = target.exitCode === null ? 'Its program is ended, and its output' : 'Its output is';
  confirm(tui, `Close ${briefLabel(target)}?`, `${ends} deleted. ${daemons}`.trim(), 'close it', () =>
    stop(tui, target),
  );
}
