import { type KeyboardEvent, lazy, type PointerEvent, Suspense, useRef } from 'react';
import type { Workspace } from '../../protocol/state.ts';
import { useSource } from '../app/store.ts';
import { Browser } from './Browser.tsx';
import { Notes } from './Notes.tsx';
import { besideOf, type Tool } from './state.ts';

const TOOLS = { files: lazy(() => import('./files/Files.tsx')), browser: Browser, notes: Notes };

/** In pixels: the panel's least width, what is always left for the terminals, and one press of an arrow key. */
const WIDTH = { least: 280, terminals: 240, step: 32 };

/** A tool that has been shown stays mounted, so that a page, an edit or a place in a file is still there. */
export default function Panel({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
  const store = besideOf(workspace.id);
  const shown = useSource(store, ({ tool }) => tool);
  const width = useSource(store, ({ width }) => width);
  const panel = useRef<HTMLElement>(null);
  const mounted = useRef(new Set<Tool>()).current;
  if (shown) mounted.add(shown);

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
    <aside ref={panel} className="beside" aria-label={`Beside ${workspace.name}`} hidden={!shown} style={{ width }}>
      <hr
        className="beside-divider"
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
      {[...mounted].map((tool) => {
        const Shown = TOOLS[tool];
        return (
          <div key={tool} className="beside-layer" inert={tool !== shown}>
            <Suspense>
              <Shown workspace={workspace} active={inView && tool === shown} />
            </Suspense>
          </div>
        );
      })}
    </aside>
  );
}
