import { ScrollText } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { briefLabel } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { device } from '../app/device.ts';
import { PANE_COMMANDS } from '../commands/pane-commands.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import type { PaneSession } from '../pane/session.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { useLeaving } from './leaving.ts';
import { END_PIXELS, TranscriptView } from './TranscriptView.tsx';
import { useTranscript } from './use-transcript.ts';

/** Lies over the terminal, which keeps its size, and under the pane's cards. */
export function PaneConversation({ pane, session }: { pane: Pane; session: PaneSession }) {
  const { lookback, screen } = session;
  const reading = useTranscript({ pane: pane.id });
  const element = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLElement>(null);
  const transcript = reading?.transcript;
  const saved = reading?.conversation != null;

  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs when the pane's conversation changes.
  useEffect(() => transcript?.recheck(), [pane.conversation]);

  useLayoutEffect(() => {
    const own = element.current;
    if (lookback.asked || screen.frame.contains(document.activeElement)) own?.focus();
    lookback.scrollBy = (pixels) => scroller.current?.scrollBy(0, pixels);
    return () => {
      lookback.scrollBy = undefined;
      if (own?.contains(document.activeElement) && !device.getSnapshot().phone) screen.focus();
    };
  }, [lookback, screen]);
  useEffect(() => {
    if (saved && document.activeElement === element.current) scroller.current?.focus();
  }, [saved]);

  const leaving = useLeaving(session, {
    asking: pane.state === 'blocked',
    atEnd() {
      const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
      return !reading?.hasLater && scrollHeight - scrollTop - clientHeight <= END_PIXELS;
    },
  });

  return (
    <section
      ref={element}
      className="pane-conversation"
      aria-label={`Conversation of ${briefLabel(pane)}`}
      tabIndex={-1}
      {...leaving}
    >
      {reading && saved && <TranscriptView reading={reading} scroller={scroller} />}
      {reading && !saved && (
        <EmptyState icon={ScrollText} title={reading.error ? 'The conversation did not load' : 'Nothing is saved yet'}>
          <p>{reading.error ?? 'The conversation shows here after its first prompt.'}</p>
        </EmptyState>
      )}
      <div className="pane-conversation-bar">
        <ScrollText />
        <span className="truncate">{reading?.conversation?.title}</span>
        <button type="button" className="button quiet" onClick={() => lookback.toggle()}>
          Scrollback <kbd>{shortcutLabel(PANE_COMMANDS.conversation.key)}</kbd>
        </button>
        <button type="button" className="button" onClick={() => lookback.close()}>
          Terminal <kbd>Esc</kbd>
        </button>
      </div>
    </section>
  );
}
