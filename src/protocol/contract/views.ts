import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import { AGENTS, ANYONE } from './access.ts';
import { colorScheme, pane, procedure, size } from './common.ts';

const index = z.int().min(0);

/** A part of the history that `freeze` took. Lines are rows, counted from the oldest. */
const historyWindow = z.object({
  line: index,
  column: index,
  /** Runs of columns to show in reverse video. */
  marks: z.array(z.object({ line: index, from: index, to: index })).max(LIMITS.rows),
});
export type HistoryWindow = z.output<typeof historyWindow>;

const viewport = z.object({
  /** A desktop may size a pane that nobody has controlled, a phone only while it is in control, a preview never. */
  role: z.enum(['desktop', 'phone', 'preview']),
  /** The cells that the view has room for, or null while it is hidden. */
  size: size.nullable(),
  scheme: colorScheme.optional(),
  /** Asks for changed rows, painted at this place of the client's screen, in place of the program's own bytes. */
  rows: z
    .object({
      left: index,
      top: index,
      /** Whether the client's cursor belongs in this view. If not, painting leaves the cursor where it was. */
      cursor: z.boolean(),
      /** Closes up blank rows, so that a small view has room for text. For a view without the cursor. */
      compact: z.boolean().optional(),
      /** Paints only this many rows, while the client draws over the rest. The pane keeps its size. */
      height: index.max(LIMITS.rows).optional(),
      /** Comes back in a `placed` event, by which the client knows output for an earlier viewport from output for this. */
      placement: index.optional(),
      /** Paints this in place of the live screen. */
      history: historyWindow.optional(),
    })
    .optional(),
});
export type Viewport = z.output<typeof viewport>;

/** The client picks a view's id, so that it can take frames that arrive before the call returns. */
const view = index;

export interface HistorySize {
  lines: number;
  columns: number;
  /** The line that was at the top of the screen. */
  screenStart?: number;
}

export interface HistoryMatch {
  line: number;
  /** The text of that line before the match, and the part of the match that is on it. */
  before: string;
  text: string;
  /** Which match this is, from 0 for the oldest. */
  index: number;
  count: number;
}

const report = {
  pid: z.int(),
  workspace: z.string(),
  target: z.object({ role: z.enum(['MAIN', 'WORKER']), pane: z.string(), name: z.string() }).nullable(),
  control: z.enum(['OBSERVE', 'REQUESTING CONTROL', 'CONTROL READY', 'CONTROL UNKNOWN']),
  input: z.boolean(),
  errors: z.array(z.string()),
};
/** What an open terminal workspace shows in its status line. */
export type TuiReport = z.output<z.ZodObject<typeof report>>;

export const views = {
  open: procedure(ANYONE)({ view, pane, viewport }),
  update: procedure(ANYONE)({ view, viewport }),
  close: procedure(ANYONE)({ view }),
  /** Gives a view of rows its own copy of the pane's history, which new output does not move, until `thaw`. */
  freeze: procedure<HistorySize>(ANYONE)({ view }),
  thaw: procedure(ANYONE)({ view }),
  /** Finds literal text, in any letter case unless it has a capital. `at` picks a match, and goes round the ends. */
  search: procedure<HistoryMatch | null>(ANYONE)({
    view,
    text: z.string().min(1).max(1000),
    at: z.union([z.object({ index: z.int() }), z.object({ notAfterLine: index })]),
  }),
  /** The text of these lines and those between, with wrapped lines joined. */
  copy: procedure<{ text: string }>(ANYONE)({ view, from: index, to: index }),
  /** Kept until the connection ends. */
  report: procedure(AGENTS)(report),
  reports: procedure<TuiReport[]>(AGENTS)({}),
};
