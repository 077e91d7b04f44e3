import { PictureInPicture2 } from 'lucide-react';
import { type DragEvent, type FocusEvent, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import { briefLabel } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice, useHost, useHostSession, useUi } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { afterNextFrame } from '../app/idle.ts';
import { keyOn } from '../app/keys.ts';
import { mergeBack, popouts } from '../app/popouts.ts';
import { useSource } from '../app/store.ts';
import { PromptBox } from '../inbox/PromptBox.tsx';
import { Queue, QuotaOffer } from '../inbox/Queue.tsx';
import { KeyBar } from '../phone/KeyBar.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { FindBar } from './FindBar.tsx';
import { Footer } from './Footer.tsx';
import { ControlBar, PaneNotices } from './PaneNotices.tsx';
import { QuickReply } from './QuickReply.tsx';

const PaneConversation = deferred(async () => (await import('../transcript/PaneConversation.tsx')).PaneConversation);

export function PaneView({ pane }: { pane: Pane }) {
  const key = useHostSession().key(pane.id);
  const out = useSource(popouts, ({ panes }) => panes.includes(key));
  return out ? <PoppedOut pane={pane} /> : <LivePane pane={pane} />;
}

function PoppedOut({ pane }: { pane: Pane }) {
  const { ui, client } = useHostSession();
  const button = useRef<HTMLButtonElement>(null);
  const revealing = useUi(({ revealing }) => revealing === pane.id);
  useEffect(() => {
    if (!revealing) return;
    ui.update({ revealing: null });
    button.current?.focus();
  }, [ui, revealing]);
  return (
    <EmptyState icon={PictureInPicture2} title={`${briefLabel(pane)} is in its own window`}>
      <button ref={button} type="button" className="button" onClick={() => mergeBack(keyOn(client, pane.id))}>
        Merge back
      </button>
    </EmptyState>
  );
}

/** Cards and boxes act without control, so using one is not entering the pane. */
const actsWithoutControl = (element: Element | null) =>
  element?.closest('.quick-reply, .queue, .offer, .prompt-box, .key-bar') != null;

/** The terminal belongs to the pane's session, and outlives this. */
function LivePane({ pane }: { pane: Pane }) {
  const { sessions, ui, observing } = useHostSession();
  const session = useMemo(() => sessions.of(pane.id), [sessions, pane.id]);
  const container = useRef<HTMLDivElement>(null);
  const phone = useDevice(({ phone }) => phone);
  const revealing = useUi(({ revealing }) => revealing === pane.id);
  const held = useHost(() => session.hasControl);
  const finding = useSource(session.state, ({ finding }) => finding);

  const reading = useSource(session.lookback, ({ showing }) => showing === 'conversation');

  useLayoutEffect(() => sessions.show(session, container.current as HTMLElement), [sessions, session]);

  const label = briefLabel(pane);
  useEffect(() => session.screen.setLabel(`Terminal of ${label}`), [session, label]);

  useEffect(() => {
    if (!revealing) return;
    // Taking the focus lays the page out. After the frame that is done, and a switch is two short tasks.
    return afterNextFrame(() => {
      ui.update({ revealing: null });
      session.arrive();
    });
  }, [ui, session, revealing]);

  const onFocus = ({ target }: FocusEvent) => {
    sessions.lastEntered = pane.id;
    if (!actsWithoutControl(target)) session.enter();
    else if (!phone) session.leave();
  };
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) => {
    // On a phone, putting the keyboard away is not leaving the pane.
    if (phone || currentTarget.contains(relatedTarget)) return;
    // A split moves this element, and gives the focus back at once.
    queueMicrotask(() => {
      if (!document.hasFocus() || !currentTarget.contains(document.activeElement)) session.leave();
    });
  };
  const onDrop = ({ dataTransfer: { files } }: DragEvent) => files.length > 0 && session.upload([...files]);

  return (
    <section
      className="pane"
      data-name={pane.name}
      aria-label={`Pane ${briefLabel(pane)}`}
      data-control={held}
      onFocus={onFocus}
      onBlur={onBlur}
      onDrop={onDrop}
    >
      <div className="pane-body">
        <div ref={container} className="pane-screen" onPointerDown={() => session.enter()} />
        {reading && <PaneConversation pane={pane} session={session} />}
        <div className="pane-overlay">
          {finding > 0 && <FindBar session={session} request={finding} />}
          <PaneNotices pane={pane} session={session} />
          <QuickReply pane={pane} session={session} />
          <QuotaOffer pane={pane} />
          <Queue pane={pane.id} />
        </div>
      </div>
      <Footer pane={pane} session={session} />
      {phone && !observing && (
        <>
          <ControlBar pane={pane} session={session} />
          <KeyBar pane={pane} lookback={session.lookback} />
          <div className="phone-prompt">
            <PromptBox pane={pane} />
          </div>
        </>
      )}
    </section>
  );
}
