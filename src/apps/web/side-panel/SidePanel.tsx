import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react';
import { type Store, useSource } from '../app/store.ts';
import type { SidePanelState } from './state.ts';

/** In pixels: the panel's least width, what is always left for the terminals, and one press of an arrow key. */
const WIDTH = { least: 280, terminals: 240, step: 32 };

interface Props {
  store: Store<SidePanelState>;
  label: string;
  hidden: boolean;
  children: ReactNode;
}

/** The last part of a flex row, with a divider that sets its width. */
export function SidePanel({ store, label, hidden, children }: Props) {
  const width = useSource(store, ({ width }) => width);
  const panel = useRef<HTMLElement>(null);

  const resize = (wanted: number) => {
    const most = (panel.current?.parentElement?.clientWidth ?? 0) - WIDTH.terminals;
    store.update({ width: Math.round(Math.max(WIDTH.least, Math.min(wanted, most))) });
  };
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    if (currentTarget.hasPointerCapture(pointerId))
      resize((panel.current?.getBoundingClientRect().right ?? 0) - clientX);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'ArrowLeft' || key === 'ArrowRight') resize(width + (key === 'ArrowLeft' ? WIDTH.step : -WIDTH.step));
  };

  return (
    <aside ref={panel} className="side-panel" aria-label={label} hidden={hidden} style={{ width }}>
      <hr
        className="side-panel-divider"
        tabIndex={0}
        aria-label="Width of the side panel"
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={WIDTH.least}
        aria-valuemax={window.innerWidth}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      {children}
    </aside>
  );
}
