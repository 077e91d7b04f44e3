// The selection's panes, with their titles and the dividers between them.

import { programOf } from '../../../client/status.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { dockPreset, SLOTS } from '../layout/dock.ts';
import { type Rect, splitRows } from '../layout/rect.ts';
import type { Regions } from '../layout/regions.ts';
import { type Arrangement, arrange, type Cell, fits, leavesOf } from '../layout/splits.ts';
import { paneAt } from '../listing.ts';
import { waitingIn } from '../roster.ts';
import type { Composition } from './composition.ts';
import { keyHelp, needYou, RULE, stateLabel, workOf } from './labels.ts';
import { clipped, fitted, type Line, lineWidth, spread } from './line.ts';
import { placeholder } from './placeholders.ts';
import type { Scene } from './scene.ts';

const LEAST_NAME_COLS = 20;
const MENU: Line = [[' ≡ ', 'key']];

export interface PanePlan extends Arrangement {
  /** One pane of a group, with no title. */
  isBare: boolean;
}

export function planPanes({ group, target, tree, leaf = '', zoomed }: Scene, { panes, summary }: Regions): PanePlan {
  if (group && !summary) return { ...arrange(target?.id ?? SLOTS.main, panes), isBare: true };
  const workers = group?.workers.map(({ id }) => id) ?? [];
  const all = arrange(group ? dockPreset(group.main?.id, workers, target?.id, panes) : (tree ?? leaf), panes);
  return { ...(group || (!zoomed && fits(all)) ? all : arrange(leaf, panes)), isBare: false };
}

function tagOf({ group }: Scene, pane: Pane): string {
  const number = (group?.workers.indexOf(pane) ?? -1) + 1;
  return pane === group?.main ? 'MAIN ' : number > 0 && number < 10 ? `${number} ` : '';
}

function title(scene: Scene, pane: Pane, cols: number, hidden: number): Line {
  const { group, target, input, workspace, state, online } = scene;
  const selected = pane === target;
  const style = !selected ? 'strong' : group && input ? 'successChip' : 'chip';
  const isBesideAgent = !group && pane.task !== null && pane !== scene.entry?.pane;
  const work = isBesideAgent ? '' : workOf(pane, state);
  const place = pane === group?.main && !pane.task ? ` in ${workspace?.name}` : work;
  // Whoever types here may be answering a question whose end is out of sight.
  const cropped = selected && pane.cols > cols && scene.holder !== null;
  const detail: Line = [
    cropped ? [' cropped ', 'attention'] : [`${selected ? ' ' : ''}${programOf(pane)}${place} `, 'dim'],
  ];
  const more: Line = hidden > 0 ? [[` ${hidden} hidden`, 'attention']] : [];
  const end: Line = [
    ...more,
    [' '],
    stateLabel({ ...pane, stale: !online }),
    ...(selected && !group ? MENU : [[' '] as const]),
    RULE,
  ];
  const name: Line = [[` ${tagOf(scene, pane)}${pane.label}`, style]];
  // A long label leaves up to a third of the row to what follows it, where the row has that to spare.
  const room = cols - lineWidth(end) - 2 - Math.min(lineWidth(detail), cols / 3);
  const shown = room >= LEAST_NAME_COLS ? clipped(name, room) : name;
  return spread([RULE, ...shown, [' ', style], ...detail], end, cols, RULE);
}

function moreWorkers({ group, state, keys }: Scene, { cells }: PanePlan, cols: number): Line {
  const hidden = new Set(group?.workers.map(({ id }) => id));
  for (const { leaf } of cells) hidden.delete(leaf);
  const waiting = new Set(waitingIn(state).flatMap(({ pane }) => (pane && hidden.has(pane) ? pane : []))).size;
  const more: Line = [
    [` ${hidden.size} more`, 'strong'],
    [waiting > 0 ? `  ${needYou(waiting)}` : '', 'attention'],
  ];
  return spread(more, keyHelp([keys.label('find'), 'all ']), cols);
}

function drawPane(
  out: Composition,
  scene: Scene,
  pane: Pane,
  rect: Rect,
  { isCovered, sizes }: { isCovered: boolean; sizes: boolean },
): void {
  const selected = pane === scene.target;
  const shown = out.visible(isCovered ? { ...rect, rows: 0 } : rect);
  const { lines, window: history } = (selected && scene.history?.show(shown)) || {};
  if (lines) out.fill(shown, lines);
  const cursor = selected && scene.input && shown.rows > 0;
  out.places.push({
    pane: pane.id,
    role: sizes ? 'desktop' : 'preview',
    rect,
    height: lines ? 0 : shown.rows,
    cursor,
    history,
  });
  out.addZone({ rect: shown, selects: pane.id, pane: pane.id });
  if (cursor) out.frame.cursor = 'pane';
  if (selected && scene.history) out.frame.cursor = scene.history.cursor;
}

/** A pane that an overlay covers keeps its view, and so its size. */
export function drawPanes(out: Composition, scene: Scene, plan: PanePlan, covers: (rect: Rect) => boolean): void {
  const { group, entry, target, state, tree, history, zoomed } = scene;
  const hidden = tree ? leavesOf(tree).length - plan.cells.length : 0;
  for (const { leaf, rect } of plan.cells) {
    const pane = group ? state.panes[leaf] : entry && paneAt(entry, leaf);
    const [heading, body] = splitRows(rect, plan.isBare ? 0 : 1);
    const isCovered = covers(rect);
    // A worker that has left the dock only to have its history read keeps its size.
    const sizes = !group || pane === group.main || (pane === target && (!history || zoomed));
    if (pane && body.rows > 0) drawPane(out, scene, pane, body, { isCovered, sizes });
    if (isCovered) continue;
    if (leaf === SLOTS.more) out.fill(rect, [moreWorkers(scene, plan, rect.cols)]);
    else if (pane) {
      out.fill(heading, [title(scene, pane, rect.cols, hidden)]);
      out.addZone({ rect: heading, selects: pane.id });
      const menu = { ...heading, left: rect.left + rect.cols - lineWidth(MENU) - 1, cols: lineWidth(MENU) };
      if (pane === target && !group) out.addZone({ rect: menu, command: 'menu' });
    } else {
      const { name, lines } = placeholder(scene, leaf, body.cols);
      out.fill(heading, [fitted(name ? [RULE, [` ${name} `, group ? 'strong' : 'chip']] : [], rect.cols, RULE)]);
      out.centre(body, lines);
    }
  }
}

/** Each is joined to the titles that meet it. */
export function drawDividers(out: Composition, dividers: Rect[], cells: Cell[]): void {
  for (const divider of dividers) {
    const joint = (row: number) => {
      const titles = cells.filter(({ rect }) => rect.top === row).map(({ rect }) => rect);
      const before = titles.some(({ left, cols }) => left + cols === divider.left);
      const after = titles.some(({ left }) => left === divider.left + 1);
      if (row === divider.top && after) return before ? '┬' : '┌';
      return before ? (after ? '┼' : '┤') : after ? '├' : '│';
    };
    out.fill(
      divider,
      Array.from({ length: divider.rows }, (_, row): Line => [[joint(divider.top + row), 'dim']]),
    );
  }
}
