// Turns a scene into chrome, and into the places of the panes between it.

import { programOf } from '../../../client/status.ts';
import type { Pane, Size } from '../../../protocol/pane.ts';
import { atLeast, MINIMUM, type Rect, SUMMARY_ROWS, singleLayout, splitRows, WIDE, wideLayout } from '../layout.ts';
import { waitingIn } from '../roster.ts';
import type { TilePlacement } from '../tiles.ts';
import { Frame } from './frame.ts';
import { keyHelp, needYou, RULE, stateLabel, workOf } from './labels.ts';
import { clipped, fitted, type Line, lineWidth, spread, wrap } from './line.ts';
import type { Scene } from './scene.ts';
import { singleStatus, wideStatus } from './status.ts';
import { errorLines, narrowSummary, wideSummary } from './summary.ts';

/** An error leaves this many rows of a small terminal to the pane or the overlay. */
const LEAST_MAIN_ROWS = 3;

const LEAST_NAME_COLS = 20;

export interface Composition {
  frame: Frame;
  places: TilePlacement[];
  /** Where a click selects a pane. */
  zones: { rect: Rect; pane: string }[];
  overlay: Rect | null;
}

function centre(frame: Frame, rect: Rect, lines: Line[]): void {
  const indent = (line: Line) => ' '.repeat(Math.max(0, Math.floor((rect.cols - lineWidth(line)) / 2)));
  const above = Array<Line>(Math.max(0, Math.floor((rect.rows - lines.length) / 2))).fill([]);
  frame.fill(rect, [...above, ...lines.map((line): Line => [[indent(line)], ...line])]);
}

function title(scene: Scene, tag: string, pane: Pane, cols: number): Line {
  const selected = pane === scene.target;
  const style = !selected ? 'strong' : scene.input ? 'successChip' : 'chip';
  const place = pane === scene.roster.main && !pane.task ? ` in ${scene.workspace?.name}` : workOf(pane, scene.state);
  // Whoever types here may be answering a question whose end is out of sight.
  const cropped = selected && scene.input && pane !== scene.roster.main && pane.cols > cols;
  const detail: Line = [
    cropped ? [' cropped ', 'attention'] : [`${selected ? ' ' : ''}${programOf(pane)}${place} `, 'dim'],
  ];
  const state: Line = [[' '], stateLabel({ ...pane, stale: !scene.online }), [' ─', 'dim']];
  const name: Line = [[` ${tag}${pane.label}`, style]];
  // A long label leaves up to a third of the row to what follows it, where the row has that to spare.
  const room = cols - lineWidth(state) - 2 - Math.min(lineWidth(detail), cols / 3);
  const shown = room >= LEAST_NAME_COLS ? clipped(name, room) : name;
  return spread([RULE, ...shown, [' ', style], ...detail], state, cols, RULE);
}

function withoutMain({ roster: { record }, prefix }: Scene): Line[] {
  if (record?.status === 'starting') return [[[`Starting ${record.agent}…`, 'dim']]];
  const why = !record
    ? 'This workspace has no main agent.'
    : record.status === 'interrupted'
      ? 'The start was interrupted.'
      : record.status === 'running'
        ? 'The main pane is this terminal.'
        : 'The main agent has stopped.';
  return [[[why]], [], keyHelp([`${prefix} s`, record?.resumable ? 'resume, or start anew' : 'start a main agent'])];
}

function put(out: Composition, scene: Scene, pane: Pane, place: Pick<TilePlacement, 'role' | 'rect' | 'height'>): void {
  const selected = pane === scene.target;
  const rect = { ...place.rect, rows: place.height };
  const { lines, window: history } = (selected && scene.history?.show(rect)) || {};
  if (lines) out.frame.fill(rect, lines);
  const height = lines ? 0 : place.height;
  out.places.push({ ...place, height, pane: pane.id, cursor: selected && scene.input, history });
  out.zones.push({ pane: pane.id, rect });
  if (selected && scene.input) out.frame.cursor = 'pane';
  if (history && scene.history) out.frame.cursor = scene.history.cursor;
}

/** The large area. `room` is the part of it that nothing covers, and an overlay takes that. */
function mainArea(
  out: Composition,
  scene: Scene,
  pane: Pane | undefined,
  place: Pick<TilePlacement, 'role' | 'rect'>,
  room: Rect,
) {
  if (pane) put(out, scene, pane, { ...place, height: scene.overlay ? 0 : room.rows });
  else if (!scene.overlay) centre(out.frame, room, withoutMain(scene));
}

function overlay(out: Composition, { overlay, state }: Scene, rect: Rect): void {
  if (!overlay) return;
  const [heading, rest] = splitRows(rect, 1);
  const [body, footer] = splitRows(rest, -1);
  const page = overlay.page(state, body);
  out.frame.fill(heading, [
    spread([RULE, [` ${page.title} `, 'chip']], [...keyHelp(['Esc', 'close ']), RULE], rect.cols, RULE),
  ]);
  out.frame.fill(body, page.lines);
  out.frame.fill(footer, [page.footer]);
  out.overlay = body;
}

function composeWide(out: Composition, scene: Scene, size: Size): void {
  const { frame } = out;
  const { roster, target, prefix, state } = scene;
  const { main, workers } = roster;
  const selected = workers.indexOf(target as Pane);
  const alone = selected !== -1 && scene.control !== 'OBSERVE';
  const layout = wideLayout(size, { count: workers.length, selected: Math.max(0, selected), alone });

  mainArea(out, scene, main, { role: 'desktop', rect: layout.mainArea }, layout.mainArea);
  if (scene.overlay) overlay(out, scene, { ...layout.mainArea, top: 0, rows: layout.mainArea.rows + 1 });
  else
    frame.fill(layout.title, [
      main ? title(scene, 'MAIN ', main, layout.title.cols) : fitted([], layout.title.cols, RULE),
    ]);
  if (main) out.zones.push({ pane: main.id, rect: layout.title });

  const joints = new Set(layout.tiles.map((tile) => tile.title.top));
  const divider = (row: number): Line => [[row === 0 ? '┬' : joints.has(row) ? '├' : '│', 'dim']];
  frame.fill(
    layout.divider,
    Array.from({ length: layout.divider.rows }, (_, row) => divider(row)),
  );

  const hidden = new Set(workers.map(({ id }) => id));
  for (const tile of layout.tiles) {
    const worker = workers[tile.index] as Pane;
    hidden.delete(worker.id);
    frame.fill(tile.title, [title(scene, tile.index < 9 ? `${tile.index + 1} ` : '', worker, tile.title.cols)]);
    put(out, scene, worker, { role: 'preview', rect: tile.body, height: tile.body.rows });
    out.zones.push({ pane: worker.id, rect: tile.title });
  }
  if (workers.length === 0) {
    const [heading, body] = splitRows(layout.dock, 1);
    frame.fill(heading, [fitted([RULE, [' Workers ', 'strong']], heading.cols, RULE)]);
    centre(frame, body, [[['No workers yet.', 'dim']], [], keyHelp([`${prefix} n`, 'start one'])]);
  }
  if (layout.overflow) {
    const waiting = new Set(waitingIn(state).flatMap(({ pane }) => (pane && hidden.has(pane) ? pane : []))).size;
    const more: Line = [
      [` ${hidden.size} more`, 'strong'],
      [waiting > 0 ? `  ${needYou(waiting)}` : '', 'attention'],
    ];
    frame.fill(layout.overflow, [spread(more, keyHelp([`${prefix} w`, 'all ']), layout.overflow.cols)]);
  }
  frame.fill(layout.summary, wideSummary(scene, size.cols, layout.divider.left));
  frame.fill(layout.status, [wideStatus(scene, size.cols)]);
}

/** `sizes` is false for a worker that has left the dock only to have its history read. */
function composeSingle(out: Composition, scene: Scene, size: Size, sizes: boolean): void {
  const { frame } = out;
  const layout = singleLayout(size);
  const error = errorLines(scene, size.cols, layout.mainArea.rows - LEAST_MAIN_ROWS);
  const managing = scene.overlay?.manages && error.length === 0;
  const below = managing ? narrowSummary(scene, size.cols) : error;
  const covered = managing ? Math.min(SUMMARY_ROWS, Math.floor(layout.mainArea.rows / 4)) : error.length;
  const [room, rest] = splitRows(layout.mainArea, layout.mainArea.rows - covered);
  mainArea(out, scene, scene.target, { role: sizes ? 'desktop' : 'preview', rect: layout.mainArea }, room);
  overlay(out, scene, room);
  frame.fill(rest, below);
  const { hint, status } = singleStatus(scene, size.cols);
  frame.fill(layout.hint, [hint]);
  frame.fill(layout.status, [status]);
}

export function compose(scene: Scene, size: Size): Composition {
  const out: Composition = { frame: new Frame(), places: [], zones: [], overlay: null };
  if (!atLeast(size, MINIMUM)) {
    const text = `Too small: ${size.cols} × ${size.rows}.\nPaddock needs ${MINIMUM.cols} × ${MINIMUM.rows}.\nInput is off.\n${scene.prefix} d detaches.`;
    centre(
      out.frame,
      { ...size, left: 0, top: 0 },
      wrap(text, size.cols).map((row) => [[row]]),
    );
  } else if (scene.zoomed || !atLeast(size, WIDE)) composeSingle(out, scene, size, true);
  else if (scene.history && scene.target !== scene.roster.main) composeSingle(out, scene, size, false);
  else composeWide(out, scene, size);
  return out;
}
