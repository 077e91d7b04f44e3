import { history, undo } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editedLines, takeOutsideChanges } from './outside-changes.ts';

const LINES = Array.from({ length: 12 }, (_, index) => `line ${index} of the file`);

function editorOf(doc) {
  const editor = {
    state: EditorState.create({ doc, extensions: [history(), editedLines] }),
    dispatch(change) {
      editor.state = change.state ?? editor.state.update(change).state;
    },
  };
  return editor;
}

test('undo puts an edited line back as it was, whatever happened to the lines around it or to itself', () => {
  const fate = fc.constantFrom('kept', 'kept', 'changed', 'removed', 'preceded');
  const fates = fc.array(fate, { minLength: LINES.length, maxLength: LINES.length });
  fc.assert(
    fc.property(
      fc.nat(10),
      fc.nat(5),
      fc.nat(5),
      fc.constantFrom('', 'X'),
      fates,
      (row, column, cut, insert, fates) => {
        fc.pre(cut > 0 || insert !== '');
        const editor = editorOf(`${LINES.join('\n')}\n`);
        const from = editor.state.doc.line(row + 1).from + column;
        editor.dispatch({ changes: { from, to: from + cut, insert } });
        const outside = (lines) =>
          lines
            .flatMap(
              (line, at) => ({ kept: line, changed: `new ${at}`, removed: [], preceded: [`+${at}`, line] })[fates[at]],
            )
            .map((line) => `${line}\n`)
            .join('');
        const onDisk = outside(editor.state.doc.toJSON().slice(0, -1));
        takeOutsideChanges(editor, onDisk);
        expect(`${editor.state.doc}`).toBe(onDisk);

        undo(editor);
        if (['kept', 'preceded'].includes(fates[row])) return void expect(`${editor.state.doc}`).toBe(outside(LINES));
        undo(editor);
        expect(editor.state.doc.toJSON()).toContain(LINES[row]);
      },
    ),
  );
});
