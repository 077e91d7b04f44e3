// Names and layouts from libghostty-vt's C API (include/ghostty/vt/), for the wasm32 build that package.json pins.

type Name =
  | 'color_palette_default'
  | 'formatter_format'
  | 'formatter_free'
  | 'formatter_terminal_new'
  | 'grid_ref_cell'
  | 'grid_ref_graphemes'
  | 'grid_ref_hyperlink_uri'
  | 'grid_ref_row'
  | 'grid_ref_style'
  | 'key_encoder_encode'
  | 'key_encoder_free'
  | 'key_encoder_new'
  | 'key_encoder_setopt_from_terminal'
  | 'key_event_free'
  | 'key_event_new'
  | 'key_event_set_action'
  | 'key_event_set_key'
  | 'key_event_set_mods'
  | 'key_event_set_unshifted_codepoint'
  | 'key_event_set_consumed_mods'
  | 'key_event_set_utf8'
  | 'render_state_clean'
  | 'render_state_get'
  | 'render_state_new'
  | 'render_state_row_iterator_new'
  | 'render_state_row_iterator_next_dirty'
  | 'render_state_update'
  | 'snapshot_decoder_free'
  | 'snapshot_decoder_new'
  | 'snapshot_decoder_next'
  | 'snapshot_decoder_ready'
  | 'snapshot_decoder_set'
  | 'snapshot_encode'
  | 'terminal_continuation_write'
  | 'terminal_get'
  | 'terminal_grid_ref'
  | 'terminal_grid_ref_track'
  | 'terminal_new'
  | 'terminal_resize'
  | 'terminal_set'
  | 'terminal_vt_write'
  | 'tracked_grid_ref_free'
  | 'tracked_grid_ref_point'
  | 'wasm_alloc';

export type Exports = Record<`ghostty_${Name}`, (...args: number[]) => number> & {
  ghostty_row_get(row: bigint, key: number, out: number): number;
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
};

/** The result of a call that has nothing more to give. */
export const NO_VALUE = -4;

export const Option = {
  writePty: 1,
  bell: 2,
  version: 4,
  titleChanged: 5,
  size: 6,
  colorScheme: 7,
  deviceAttributes: 8,
  foreground: 11,
  background: 12,
  cursorColor: 13,
  palette: 14,
  kittyImageStorage: 15,
  glyphProtocol: 24,
  clipboardWrite: 26,
  scrollbackBytes: 27,
  scrollbackLines: 28,
  continuationBytes: 31,
  mode: 34,
} as const;

export const Data = {
  cols: 1,
  rows: 2,
  cursorX: 3,
  cursorY: 4,
  pendingWrap: 5,
  activeScreen: 6,
  cursorVisible: 7,
  kittyFlags: 8,
  pen: 10,
  mouseTracking: 11,
  title: 12,
  scrollbackRows: 15,
  foreground: 18,
  background: 19,
  cursorColor: 20,
  palette: 21,
  mode: 37,
} as const;

/** Added to a colour's key to get its value before any program changed it. */
export const DEFAULT_COLOR = 4;

export const RenderData = { rowIterator: 4, cursorShape: 10, cursorBlinking: 12 } as const;
export const DecoderOption = { continuationBytes: 0, retainContinuation: 1 } as const;
export const PointTag = { active: 0, screen: 2 } as const;
export const ROW_WRAPS = 1;

/** A mode's number has this bit set when it is an ANSI mode and not a private one. */
export const ANSI_MODE = 0x8000;

export const CellTag = { codepoint: 0, grapheme: 1, paletteBackground: 2, rgbBackground: 3 } as const;
export const CellWidth = { narrow: 0, wide: 1, tail: 2, head: 3 } as const;

export const STYLE_BYTES = 72;
export const GRID_REF_BYTES = 12;

/** A snapshot is an envelope and then records. All but the history comes before the `ready` record. */
export const Snapshot = { envelopeBytes: 10, recordHeaderBytes: 10, tags: { page: 3, history: 4, ready: 5 } } as const;
