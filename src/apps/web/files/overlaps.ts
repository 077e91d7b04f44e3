// Where the user and the disk changed the same lines, the editor shows both, with a button for each.

import { getChunks, getOriginalDoc, originalDocChangeEffect, unifiedMergeView } from '@codemirror/merge';
import { ChangeSet, type ChangeSpec, Compartment, EditorState, Text } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

export const overlapView = new Compartment();

const choicesIn = (view: EditorView) => (type: 'accept' | 'reject', action: (event: MouseEvent) => void) =>
  Object.assign(document.createElement('button'), {
    className: 'button',
    textContent: type === 'accept' ? 'Keep mine' : 'Use theirs',
    onclick(event: MouseEvent) {
      action(event);
      view.focus();
    },
  });

/** An edit away from the overlaps is made to both sides. It would otherwise be one more, which "Use all theirs" drops. */
const editBothSides = EditorState.transactionExtender.of(({ startState, changes }) => {
  const chunks = getChunks(startState)?.chunks ?? [];
  const shared: ChangeSpec[] = [];
  changes.iterChanges((from, to, _newFrom, _newTo, insert) => {
    if (chunks.some(({ fromB, endB }) => from <= endB && to >= fromB)) return;
    const above = chunks.findLast(({ endB }) => endB < from);
    const shift = above ? above.toA - above.toB : 0;
    shared.push({ from: from + shift, to: to + shift, insert });
  });
  if (shared.length === 0) return null;
  return { effects: originalDocChangeEffect(startState, ChangeSet.of(shared, getOriginalDoc(startState).length)) };
});

/** `theirs` is the editor's text, but with the disk's lines at each overlap. Null ends the comparison. */
export function showOverlaps(view: EditorView, theirs: string | null): void {
  // A comparison that is only reconfigured keeps its old text.
  view.dispatch({ effects: overlapView.reconfigure([]) });
  if (theirs === null) return;
  const original = Text.of(theirs.split('\n'));
  const comparison = unifiedMergeView({ original, mergeControls: choicesIn(view) });
  view.dispatch({ effects: overlapView.reconfigure([comparison, editBothSides]) });
  const first = getChunks(view.state)?.chunks[0];
  if (first && !view.hasFocus) view.dispatch({ effects: EditorView.scrollIntoView(first.fromB, { y: 'center' }) });
}

/** Undefined while no comparison shows. */
export const countOverlaps = ({ state }: EditorView): number | undefined => getChunks(state)?.chunks.length;

/** What `showOverlaps` was given, with the choices made since. */
export const theirSide = (view: EditorView): string | null =>
  countOverlaps(view) ? getOriginalDoc(view.state).toString() : null;
