import { type KeyboardEvent, useCallback, useLayoutEffect, useRef, useSyncExternalStore } from 'react';
import { isRequest } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useInboxItem } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { Card } from '../inbox/Card.tsx';
import type { PaneSession } from './session.ts';

/** About the height of a card with a short command. */
const CARD_ROWS = 8;

/** An agent draws its own prompt at the end of its output. The card goes under that if it fits, and otherwise on top. */
function useRoomBelow({ screen }: PaneSession, watching: boolean): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const listener = watching ? screen.terminal.onRender(onChange) : undefined;
      return () => listener?.dispose();
    },
    [screen, watching],
  );
  return useSyncExternalStore(subscribe, () => watching && screen.freeRows >= CARD_ROWS);
}

/**
 * The card for a pane's open request. It never takes the focus by itself, and after an answer it keeps the focus, so
 * that a key pressed twice does not reach the program.
 */
export function QuickReply({ pane, session }: { pane: Pane; session: PaneSession }) {
  const item = useInboxItem(pane.id);
  const { hiddenCard, wantedCard } = useSource(session.state, (state) => state);
  const slot = useRef<HTMLDivElement>(null);
  const open = item && isRequest(item) && item.id !== hiddenCard && !item.snoozedUntil;
  // A card that the user has been in stays while its answer is on the way, when it has no more to offer.
  const shown = open && (wantedCard?.id === item.id || (!item.muted && item.answers.length > 0));
  const low = useRoomBelow(session, Boolean(shown));

  useLayoutEffect(() => {
    if (!wantedCard || wantedCard.focused) return;
    session.state.update({ wantedCard: { ...wantedCard, focused: true } });
    (slot.current?.querySelector<HTMLElement>('.card') ?? slot.current)?.focus();
  }, [session, wantedCard]);

  const hide = () => {
    session.screen.focus();
    session.state.update({ hiddenCard: item?.id ?? null });
  };
  const onFocus = () => shown && session.state.update({ wantedCard: { id: item.id, focused: true } });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    session.screen.focus();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape leaves the card for the terminal.
    <div ref={slot} className="cards quick-reply" data-low={low} tabIndex={-1} onFocus={onFocus} onKeyDown={onKeyDown}>
      {shown && <Card key={item.id} item={item} pane={pane} onHide={hide} />}
      <p className="chip quick-reply-hint">
        <span>
          {shown
            ? 'Tab goes to the request, Esc to the terminal.'
            : 'Nothing to answer here. Esc returns to the terminal.'}
        </span>
      </p>
    </div>
  );
}
