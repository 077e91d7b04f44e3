import { getChunks, rejectChunk } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countOverlaps, overlapView, showOverlaps, theirSide } from './overlaps.ts';

const MIDDLE = ['alpha', 'bravo', 'charlie', 'delta', 'echo'].map((word) => `${word} is a line that both sides have`);
const fileOf = ([top, bottom], middle = MIDDLE) => [...top, ...middle, ...bottom].join('\n');

test('an edit between overlaps is none itself, and stays when theirs are used', () => {
  const ends = (digit) => {
    const lines = fc.array(fc.constantFrom(digit, digit.repeat(4)), { maxLength: 2 });
    return fc.tuple(lines, lines);
  };
  fc.assert(
    fc.property(ends('1'), ends('2'), fc.constantFrom('', 'x', 'x\ny'), (mine, theirs, insert) => {
      fc.pre(fileOf(mine) !== fileOf(theirs));
      const view = {
        state: EditorState.create({ doc: fileOf(mine), extensions: overlapView.of([]) }),
        hasFocus: true,
        dispatch(change) {
          view.state = view.state.update(change).state;
        },
      };
      showOverlaps(view, fileOf(theirs));
      const overlaps = countOverlaps(view);
      const from = fileOf(mine).indexOf('charlie');
      view.dispatch({ changes: { from, to: from + 'charlie'.length, insert } });
      const expected = fileOf(theirs).replace('charlie', insert);
      expect([countOverlaps(view), theirSide(view)]).toEqual([overlaps, expected]);

      for (const { fromB } of getChunks(view.state).chunks.toReversed()) rejectChunk(view, fromB);
      expect([countOverlaps(view), `${view.state.doc}`]).toEqual([0, expected]);
    }),
  );
});
