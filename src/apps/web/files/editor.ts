import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, StateEffect } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { HIGHLIGHTS, languageOf } from '../ui/highlight.ts';
import { editedLines } from './outside-changes.ts';
import { overlapView } from './overlaps.ts';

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
      editedLines,
      overlapView.of([]),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      highlightSelectionMatches(),
      syntaxHighlighting(HIGHLIGHTS),
      keymap.of([{ key: 'Mod-s', run: saveKey }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged || transactions.some((each) => each.isUserEvent('accept'))) on.edited();
      }),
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

export function showLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
}
