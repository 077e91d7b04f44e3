import { briefLabel } from '../../../client/names.ts';
import 'dockview-react/dist/styles/dockview.css';
import '../styles/dock.css';
import {
  DockviewReact,
  type DockviewReadyEvent,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
  type IWatermarkPanelProps,
} from 'dockview-react';
import { Minimize2, X } from 'lucide-react';
import {
  createContext,
  type KeyboardEvent,
  type MouseEvent,
  use,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHostSession, usePane, usePanes, useUi } from '../app/context.ts';
import { spareMoment } from '../app/idle.ts';
import { PANE_COMMANDS } from '../commands/pane-commands.ts';
import { FramedPane } from '../pane/FramedPane.tsx';
import { NoPanes } from '../pane/Launch.tsx';
import { openPaneMenu, PaneActions } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { PaneView } from '../pane/PaneView.tsx';
import { Arrangement } from './arrangement.ts';
import { rememberFront, shareLayout } from './saving.ts';

const THEME = { name: 'paddock', className: 'dock-theme' };
const COMPONENTS = { pane: Panel };
const InView = createContext(false);

/** The split panes of one workspace. Out of view it keeps its size, and its panes leave the page. */
export function Dock({ workspace, current, inView }: { workspace: Workspace; current: boolean; inView: boolean }) {
  const hostSession = useHostSession();
  const panes = usePanes(workspace.id);
  const revealing = useUi(({ revealing }) => current && revealing);
  const zoomed = usePane(
    useUi(({ zoomed, activePanes }) => (zoomed && inView ? activePanes[workspace.id] : undefined)),
  );
  const element = useRef<HTMLDivElement>(null);
  const [arrangement, setArrangement] = useState<Arrangement>();

  const onReady = ({ api }: DockviewReadyEvent) => {
    const arrangement = new Arrangement(api);
    api.layout(element.current?.clientWidth ?? 0, element.current?.clientHeight ?? 0);
    api.onDidActivePanelChange(() => hostSession.setActivePane(workspace.id, api.activePanel?.id));
    arrangement.restore(workspace.layout);
    arrangement.sync(panes.map(({ id }) => id));
    rememberFront(arrangement, hostSession.client, workspace.id);
    setArrangement(arrangement);
  };

  useEffect(() => {
    const box = element.current;
    if (!box || !arrangement) return;
    const observer = new ResizeObserver(() => box.clientWidth && arrangement.resize(box.clientWidth, box.clientHeight));
    observer.observe(box);
    return () => observer.disconnect();
  }, [arrangement]);

  useLayoutEffect(() => {
    arrangement?.sync(panes.map(({ id }) => id));
    if (revealing) arrangement?.activate(revealing);
  }, [arrangement, panes, revealing]);

  useEffect(
    () => arrangement && shareLayout(arrangement, hostSession.client, workspace.id),
    [arrangement, hostSession, workspace.id],
  );

  useEffect(() => {
    if (!current) return;
    hostSession.paneArea = hostSession.arrangement = arrangement;
    return () => {
      hostSession.arrangement = undefined;
    };
  }, [hostSession, arrangement, current]);

  const paneOfTab = ({ target }: KeyboardEvent | MouseEvent) => {
    const id = (target as HTMLElement).closest('.dv-tab')?.querySelector<HTMLElement>('.tab')?.dataset.pane;
    return panes.find((pane) => pane.id === id);
  };
  const onTabMenu = (event: MouseEvent) => {
    const pane = paneOfTab(event);
    if (pane) openPaneMenu(event, hostSession, pane);
  };

  // Left to itself, dockview would close a tab on Delete or Backspace, and leave its pane running unseen.
  const onTabKey = (event: KeyboardEvent) => {
    const pane = paneOfTab(event);
    if (!pane || !['Enter', 'Delete', 'Backspace'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Enter') hostSession.reveal(pane);
    else if (event.key === 'Delete') hostSession.closePane(pane);
  };

  return (
    <div ref={element} className="dock" onKeyDownCapture={onTabKey} onContextMenuCapture={onTabMenu}>
      <div className="pane-area" inert={zoomed !== undefined}>
        <InView value={inView && !zoomed}>
          <DockviewReact
            theme={THEME}
            components={COMPONENTS}
            defaultTabComponent={Tab}
            rightHeaderActionsComponent={GroupActions}
            watermarkComponent={Watermark}
            disableFloatingGroups
            disableAutoResizing
            announcements={false}
            onReady={onReady}
          />
        </InView>
      </div>
      {zoomed && (
        <FramedPane pane={zoomed}>
          <button type="button" className="button quiet" onClick={() => PANE_COMMANDS.zoom.run(hostSession, zoomed)}>
            <Minimize2 />
            Zoom out
          </button>
        </FramedPane>
      )}
    </div>
  );
}

function Panel({ api }: IDockviewPanelProps) {
  const { sessions } = useHostSession();
  useEffect(() => void spareMoment().then(() => sessions.prime(api.id)), [sessions, api.id]);
  const pane = usePane(api.id);
  const inView = use(InView);
  const inFront = useSyncExternalStore(
    (onChange) => {
      const listener = api.onDidVisibilityChange(onChange);
      return () => listener.dispose();
    },
    () => api.isVisible,
  );
  return pane && inView && inFront ? <PaneView pane={pane} /> : null;
}

function Tab({ api }: IDockviewPanelHeaderProps) {
  const hostSession = useHostSession();
  const pane = usePane(api.id);
  // With no title, a screen reader names the tab by what is in it, state included.
  useEffect(() => api.setTitle(''), [api]);
  if (!pane) return null;
  return (
    <div className="tab" data-pane={pane.id}>
      {/* biome-ignore lint/a11y: dockview's own element around this is the tab, and `onTabKey` handles its keys. */}
      <div
        className="tab-label"
        onClick={() => hostSession.reveal(pane)}
        onDoubleClick={() => hostSession.openDialog({ type: 'rename-pane', pane: pane.id })}
      >
        <PaneLabel pane={pane} withTitle />
      </div>
      {/* A tab may hold no control of its own. By keyboard, Delete closes it. */}
      <span
        data-changes
        className="icon-button"
        aria-hidden
        title={`Close ${briefLabel(pane)}`}
        onClick={() => hostSession.closePane(pane)}
      >
        <X />
      </span>
    </div>
  );
}

function GroupActions({ activePanel }: IDockviewHeaderActionsProps) {
  const pane = usePane(activePanel?.id);
  return pane ? <PaneActions pane={pane} docked /> : null;
}

function Watermark({ group }: IWatermarkPanelProps) {
  return group ? <p className="starting unhurried">Starting…</p> : <NoPanes />;
}
