import { type ComponentType, useEffect, useMemo, useState } from 'react';
import { printableLines } from '../../../protocol/text.ts';
import { afterNextFrame } from '../app/idle.ts';
import { compact } from '../pane/facts.ts';
import { piecesOf } from './pieces.ts';

/** This many pieces show without being asked for. */
const AT_FIRST = 2;

export interface Unfolding {
  whole: boolean;
  showWhole(): void;
}

interface Props extends Unfolding {
  text: string;
  cut?(text: string): string[];
  /** It should be memoised. */
  Piece: ComponentType<{ text: string; path: string }>;
  /** The file that the text is from. */
  path?: string;
}

/** Text of any length. The rest of a long one comes when it is asked for, a piece in each frame. */
export function LongText({ text, cut = piecesOf, Piece, path = '', whole, showWhole }: Props) {
  const pieces = useMemo(() => cut(printableLines(text)), [cut, text]);
  const [count, setCount] = useState(AT_FIRST);
  const more = count < pieces.length;
  useEffect(() => (whole && more ? afterNextFrame(() => setCount(count + 1)) : undefined), [whole, more, count]);
  return (
    <>
      {pieces.slice(0, count).map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces never move.
        <Piece key={index} text={piece} path={path} />
      ))}
      {more && !whole && (
        <button type="button" className="button" onClick={showWhole}>
          Show all {compact.format(text.length)} characters
        </button>
      )}
    </>
  );
}
