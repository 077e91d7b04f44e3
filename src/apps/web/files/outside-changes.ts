// Brings what another program wrote into an editor, so that the cursor, the scroll and the undo history stay true.

import { isolateHistory } from '@codemirror/commands';
import { type EditorState, StateField, Transaction, type TransactionSpec } from '@codemirror/state';
import { diffIndices } from 'node-diff3';

interface Span {
  from: number;
  to: number;
}

interface Editor {
  state: EditorState;
  dispatch(spec: TransactionSpec): void;
}

/** The lines that the undo history refers to. */
export const editedLines = StateField.define<Span[]>({
  create: () => [],
  update(before, transaction) {
    const { changes, newDoc, docChanged } = transaction;
    if (!docChanged) return before;
    const spans = before.map(({ from, to }) => ({ from: changes.mapPos(from, -1), to: changes.mapPos(to, 1) }));
    if (transaction.annotation(Transaction.addToHistory) === false) return spans;
    const added: Span[] = [];
    changes.iterChangedRanges((_from, _to, from, to) => {
      if (!spans.some((span) => span.from <= from && to <= span.to))
        added.push({ from: newDoc.lineAt(from).from, to: newDoc.lineAt(to).to });
    });
    return spans.concat(added);
  },
});

const linesOf = (text: string) => text.split(/(?<=\n)/);

function changesTo({ doc }: EditorState, text: string): (Span & { insert: string })[] {
  const startOf = (index: number) => (index < doc.lines ? doc.line(index + 1).from : doc.length);
  return diffIndices(linesOf(doc.toString()), linesOf(text)).map(({ buffer1: [first, count], buffer2Content }) => ({
    from: startOf(first),
    to: startOf(first + count),
    insert: buffer2Content.join(''),
  }));
}

/**
 * Undo passes over these changes. One that rewrites a line which the user edited is a step of its own, though: that edit
 * can be undone only once its line is back.
 */
export function takeOutsideChanges(editor: Editor, text: string): void {
  const edited = editor.state.field(editedLines);
  const rewritesEdit = ({ from, to }: Span) => edited.some((span) => from <= span.to && to > span.from);
  const changes = changesTo(editor.state, text);
  const elsewhere = editor.state.changes(changes.filter((change) => !rewritesEdit(change)));
  const rewrites = editor.state.changes(changes.filter(rewritesEdit));
  editor.dispatch({ changes: elsewhere, annotations: Transaction.addToHistory.of(false) });
  if (!rewrites.empty) editor.dispatch({ changes: rewrites.map(elsewhere), annotations: isolateHistory.of('full') });
}
