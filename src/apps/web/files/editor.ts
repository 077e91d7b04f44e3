import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, StateEffect, Transaction } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { HIGHLIGHTS, languageOf } from '../ui/highlight.ts';

export function createEditor(path: string, text: string, on: { edited(): void; save(): void }): EditorView {
  const saveKey = () => {
    on.save();
    return true;
  };
  const view = new EditorView({
    doc: text,
    extensions: [
      // Only this ends a line, so that a stray carriage return is saved as it was.
      EditorState.lineSeparator.of('\n'),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
      indentUnit.of(/^(?:\t| {4}| {2})(?=\S)/m.exec(text.slice(0, 10_000))?.[0] ?? '  '),
      lineNumbers(),
      highlightSpecialChars(),
      highlightActiveLine(),
      drawSelection(),
      history(),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      highlightSelectionMatches(),
      syntaxHighlighting(HIGHLIGHTS),
      keymap.of([{ key: 'Mod-s', run: saveKey }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && on.edited()),
    ],
  });
  // Without its language, as when the page is offline, a file is still editable.
  languageOf({ path })
    ?.load()
    .then(
      (language) => view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      () => {},
    );
  return view;
}

/** Changes only the part that differs, so that the cursor and the scroll stay where they are. */
export function replaceText(view: EditorView, text: string, { undoable }: { undoable: boolean }): void {
  const old = view.state.doc.toString();
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  while (tail < shortest - head && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: Transaction.addToHistory.of(undoable),
  });
}

export function showLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
}
