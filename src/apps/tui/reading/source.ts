import type { HistoryMatch, HistorySize } from '../../../protocol/contract/views.ts';
import type { OverlayHost } from '../overlays/overlay.ts';

export type ReaderHost = Pick<OverlayHost, 'api' | 'attempt' | 'changed' | 'copy' | 'tell'>;

/** Upwards from a line, or on from a match: -1 is to an older one. */
export type SearchFrom = { line: number } | { match: HistoryMatch; step: -1 | 1 };

/** Lines that can be read, searched and copied. */
export interface Source {
  readonly size: HistorySize;
  /** The cells to the left of a line's text. */
  marginOf(line: number): number;
  search(text: string, from: SearchFrom): Promise<HistoryMatch | null>;
  text(from: number, to: number): Promise<string>;
  close(): void;
}

/** A copy of a pane's scrollback, which the server holds and paints. */
export async function freezeScrollback({ api }: ReaderHost, view: number): Promise<Source> {
  return {
    size: await api.views.freeze({ view }),
    marginOf: () => 0,
    search: (text, from) =>
      api.views.search({
        view,
        text,
        at: 'line' in from ? { notAfterLine: from.line } : { index: from.match.index + from.step },
      }),
    text: async (from, to) => (await api.views.copy({ view, from, to })).text,
    close: () => void api.views.thaw({ view }).catch(() => {}),
  };
}
