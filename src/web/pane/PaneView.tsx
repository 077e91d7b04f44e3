import { type FocusEvent, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import type { Pane } from '../../protocol/pane.ts';
import { useDevice, useHost, useUi, useWorkbench } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { FindBar } from './FindBar.tsx';
import { ControlBar, PaneNotices } from './PaneNotices.tsx';

/** Shows a pane. The terminal belongs to the pane's session, and outlives this. */
export function PaneView({ pane }: { pane: Pane }) {
  const { sessions, ui } = useWorkbench();
  const session = useMemo(() => sessions.of(pane.id), [sessions, pane.id]);
  const container = useRef<HTMLDivElement>(null);
  const phone = useDevice(({ phone }) => phone);
  const revealing = useUi(({ revealing }) => revealing === pane.id);
  const held = useHost(() => session.control.held);
  const finding = useSource(session.state, ({ finding }) => finding);

  useLayoutEffect(() => {
    session.show(container.current as HTMLElement);
    return () => session.hide();
  }, [session]);

  useEffect(() => session.screen.setLabel(`Terminal of ${pane.name}`), [session, pane.name]);

  useEffect(() => {
    if (!revealing) return;
    ui.update({ revealing: null });
    if (!phone) session.screen.focus();
  }, [ui, session, revealing, phone]);

  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) => {
    // On a phone, putting the keyboard away is not leaving the pane.
    if (phone || currentTarget.contains(relatedTarget)) return;
    // A split moves this element, and gives the focus back at once.
    queueMicrotask(() => {
      if (!document.hasFocus() || !currentTarget.contains(document.activeElement)) session.leave();
    });
  };

  return (
    <section
      className="pane"
      aria-label={`Pane ${pane.name}`}
      data-control={held}
      onFocus={() => session.enter()}
      onBlur={onBlur}
    >
      <div ref={container} className="pane-screen" onPointerDown={() => session.enter()} />
      <div className="pane-overlay">
        {finding > 0 && <FindBar session={session} request={finding} />}
        <PaneNotices pane={pane} session={session} />
      </div>
      {phone && <ControlBar pane={pane} session={session} />}
    </section>
  );
}
