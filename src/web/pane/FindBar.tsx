import type { ISearchResultChangeEvent } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { useDevice } from '../app/context.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { MATCH_COLORS } from '../xterm/appearance.ts';
import type { PaneSession } from './session.ts';

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No match';
  // The add-on stops counting at its limit, and then has no index.
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`;
}

export function FindBar({ session, request }: { session: PaneSession; request: number }) {
  const { search } = session.screen;
  const input = useRef<HTMLInputElement>(null);
  const scheme = useDevice(({ scheme }) => scheme);
  const [text, setText] = useState('');
  const [result, setResult] = useState('');

  useEffect(() => {
    const listener = search.onDidChangeResults((result) => setResult(describe(result)));
    return () => {
      listener.dispose();
      search.clearDecorations();
      session.state.update({ finding: 0 });
    };
  }, [session, search]);

  useEffect(() => {
    if (request === 0) return;
    input.current?.focus();
    input.current?.select();
  }, [request]);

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
