// Where the user and the disk changed the same lines, the editor shows both, with a button for each.

import { getChunks, getOriginalDoc, unifiedMergeView } from '@codemirror/merge';
import { Compartment, Text } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

export const overlapView = new Compartment();

function choice(type: 'accept' | 'reject', action: (event: MouseEvent) => void): HTMLElement {
  const textContent = type === 'accept' ? 'Keep mine' : 'Use theirs';
  return Object.assign(document.createElement('button'), { className: 'button', textContent, onclick: action });
}

/** `theirs` is the editor's text, but with the disk's lines at each overlap. Null ends the comparison. */
export function showOverlaps(view: EditorView, theirs: string | null): void {
  // A comparison that is only reconfigured keeps its old text.
  view.dispatch({ effects: overlapView.reconfigure([]) });
  if (theirs === null) return;
  const original = Text.of(theirs.split('\n'));
  view.dispatch({ effects: overlapView.reconfigure(unifiedMergeView({ original, mergeControls: choice })) });
  const first = getChunks(view.state)?.chunks[0];
  if (first && !view.hasFocus) view.dispatch({ effects: EditorView.scrollIntoView(first.fromB, { y: 'center' }) });
}

/** Undefined while no comparison shows. */
export const countOverlaps = ({ state }: EditorView): number | undefined => getChunks(state)?.chunks.length;

/** What `showOverlaps` was given, with the choices made since. */
export const theirSide = (view: EditorView): string | null =>
  countOverlaps(view) ? getOriginalDoc(view.state).toString() : null;
