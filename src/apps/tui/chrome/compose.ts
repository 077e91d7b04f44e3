// Turns a scene into chrome, and into the places of the panes between it.

import type { Size } from '../../../protocol/pane.ts';
import { SUMMARY_ROWS } from '../layout/dock.ts';
import { atLeast, MINIMUM, type Rect, splitRows } from '../layout/rect.ts';
import { type Regions, regionsOf } from '../layout/regions.ts';
import { Composition } from './composition.ts';
import { keyPanel } from './key-panel.ts';
import { keyHelp, RULE } from './labels.ts';
import { type Line, spread, wrap } from './line.ts';
import { drawDividers, drawPanes, planPanes } from './panes.ts';
import { roleOf, type Scene } from './scene.ts';
import { drawStatus } from './status.ts';
import { errorLines, narrowSummary, wideSummary } from './summary.ts';

/** An error leaves this many rows of a small terminal to the pane or the overlay. */
const LEAST_MAIN_ROWS = 3;

/** With less room than this beside the list, a wide overlay covers the list too. */
const WIDE_OVERLAY_COLS = 140;

function drawOverlay(out: Composition, { overlay, state }: Scene, rect: Rect): void {
  if (!overlay) return;
  const [heading, rest] = splitRows(rect, 1);
  const [body, footer] = splitRows(rest, -1);
  const page = overlay.page(state, body);
  out.fill(heading, [
    spread(
      [RULE, [` ${page.title} `, 'chip'], ...(page.about ?? [])],
      [...keyHelp(['Esc', 'close ']), RULE],
      rect.cols,
      RULE,
    ),
  ]);
  out.fill(body, page.lines);
  out.fill(footer, [page.footer]);
  out.overlay = body;
}

/** What lies over the last rows: an error, or under a group's management screen its summary. */
function bottomLines(scene: Scene, { body, summary }: Regions): Line[] {
  const error = summary && !scene.overlay?.wide ? [] : errorLines(scene, body.cols, body.rows - LEAST_MAIN_ROWS);
  if (error.length > 0 || summary || !scene.group || !scene.overlay?.manages) return error;
  const lines = narrowSummary(scene, body.cols);
  return Array.from({ length: Math.min(SUMMARY_ROWS, Math.floor(body.rows / 4)) }, (_, row) => lines[row] ?? []);
}

function composeFitting(out: Composition, scene: Scene, size: Size): void {
  const { group, overlay, history, zoomed } = scene;
  // A conversation is hard to read in the dock.
  const isAlone = zoomed || (history && roleOf(scene) === 'WORKER');
  const regions = regionsOf(size, { list: scene.list !== undefined, group: group && (isAlone ? 'alone' : 'dock') });
  const { body, list, panes, summary, status } = regions;
  const [bottom, keys] = [bottomLines(scene, regions), scene.showsKeys ? keyPanel(scene.keys, body) : []];
  const covering = keys.length > bottom.length ? keys : bottom;
  const floor = body.rows - covering.length;
  out.floor = floor;

  const plan = planPanes(scene, regions);
  const [main] = plan.cells;
  const coversAll = overlay?.wide && (summary || panes.cols < WIDE_OVERLAY_COLS);
  const page = coversAll ? body : summary && main ? main.rect : panes;
  drawOverlay(out, scene, { ...page, rows: Math.min(page.rows, body.rows - bottom.length) });
  drawPanes(out, scene, plan, ({ left }) => overlay !== undefined && left < page.left + page.cols);
  if (!coversAll) {
    const shown = overlay && !summary ? { cells: [], borders: [] } : plan;
    drawDividers(
      out,
      [
        ...shown.borders.flatMap(({ split, rect }) => (split.direction === 'right' ? rect : [])),
        ...(list ? [list.divider] : []),
      ],
      plan.isBare ? [] : shown.cells,
    );
    if (list) scene.list?.draw(out, scene, list.rect);
    if (summary && main) out.fill(summary, wideSummary(scene, summary.cols, main.rect.cols));
  }

  out.floor = Number.POSITIVE_INFINITY;
  out.fill({ ...body, top: floor, rows: covering.length }, covering);
  drawStatus(out, scene, status);
}

export function compose(scene: Scene, size: Size): Composition {
  const out = new Composition();
  if (atLeast(size, MINIMUM)) composeFitting(out, scene, size);
  else {
    const text = `Too small: ${size.cols} × ${size.rows}.\nPaddock needs ${MINIMUM.cols} × ${MINIMUM.rows}.\nInput is off.\n${scene.keys.label('detach')} detaches.`;
    out.centre(
      { ...size, left: 0, top: 0 },
      wrap(text, size.cols).map((row) => [[row]]),
    );
  }
  return out;
}
