import type { ISearchResultChangeEvent } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { useDevice } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { MATCH_COLORS } from '../xterm/appearance.ts';
import type { PaneSession } from './session.ts';

const REPAINT_PAUSE_MS = 200;

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No match';
  // The add-on stops counting at its limit, and then has no index.
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`;
}

export function FindBar({ session, request }: { session: PaneSession; request: number }) {
  const { search, terminal } = session.screen;
  const sought = useSource(session.state, ({ sought }) => sought);
  const input = useRef<HTMLInputElement>(null);
  const scheme = useDevice(({ scheme }) => scheme);
  const [text, setText] = useState(sought ?? '');
  const [result, setResult] = useState('');

  useEffect(() => {
    const listener = search.onDidChangeResults((result) => setResult(describe(result)));
    return () => {
      listener.dispose();
      search.clearDecorations();
      session.state.update({ finding: 0, sought: null });
    };
  }, [session, search]);

  useEffect(() => {
    if (request === 0) return;
    input.current?.focus();
    input.current?.select();
  }, [request]);

  // A pane that has just been shown is still being repainted, so the search is made again after each pause in that.
  useEffect(() => {
    if (sought === null) return;
    const seek = () => search.findPrevious(sought, { decorations: MATCH_COLORS[scheme], incremental: true });
    let pause: ReturnType<typeof setTimeout> | undefined;
    const listener = terminal.onWriteParsed(() => {
      clearTimeout(pause);
      pause = setTimeout(() => seek() && session.state.update({ sought: null }), REPAINT_PAUSE_MS);
    });
    seek();
    return () => {
      clearTimeout(pause);
      listener.dispose();
    };
  }, [session, search, terminal, sought, scheme]);

  const options = { decorations: MATCH_COLORS[scheme] };
  const older = () => search.findPrevious(text, options);
  const newer = () => search.findNext(text, options);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') session.closeFind();
    else if (event.key === 'Enter' && event.target === input.current) (event.shiftKey ? newer : older)();
  };

  return (
    <search className="chip find" onKeyDown={onKeyDown}>
      <Search />
      <input
        ref={input}
        aria-label="Find"
        placeholder="Find"
        value={text}
        autoCapitalize="off"
        spellCheck={false}
        onChange={({ target }) => {
          setText(target.value);
          session.state.update({ sought: null });
          search.findPrevious(target.value, { ...options, incremental: true });
        }}
      />
      <output>{text && result}</output>
      <IconButton icon={ChevronUp} label="Older match" onClick={older} />
      <IconButton icon={ChevronDown} label="Newer match" onClick={newer} />
      <IconButton icon={X} label="Close find" onClick={() => session.closeFind()} />
    </search>
  );
}
