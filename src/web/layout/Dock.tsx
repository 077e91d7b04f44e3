import {
  DockviewReact,
  type DockviewReadyEvent,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
  type IWatermarkPanelProps,
} from 'dockview-react';
import { X } from 'lucide-react';
import {
  createContext,
  type KeyboardEvent,
  use,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import type { Workspace } from '../../protocol/state.ts';
import { usePane, usePanes, useUi, useWorkbench } from '../app/context.ts';
import { NoPanes } from '../pane/Launch.tsx';
import { PaneActions } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { PaneView } from '../pane/PaneView.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Arrangement } from './arrangement.ts';
import { saveLayoutChanges } from './saving.ts';

const THEME = { name: 'paddock', className: 'dock-theme' };
const COMPONENTS = { pane: Panel };
const InView = createContext(false);

/** The split panes of one workspace. Out of view it keeps its size, and its panes leave the page. */
export function Dock({ workspace, inView }: { workspace: Workspace; inView: boolean }) {
  const workbench = useWorkbench();
  const panes = usePanes(workspace.id);
  const revealing = useUi(({ revealing }) => revealing);
  const element = useRef<HTMLDivElement>(null);
  const [arrangement, setArrangement] = useState<Arrangement>();

  const onReady = ({ api }: DockviewReadyEvent) => {
    const arrangement = new Arrangement(api);
    api.layout(element.current?.clientWidth ?? 0, element.current?.clientHeight ?? 0);
    api.onDidActivePanelChange(() => workbench.setActivePane(workspace.id, api.activePanel?.id));
    arrangement.restore(workspace.layout);
    setArrangement(arrangement);
  };

  useLayoutEffect(() => {
    arrangement?.sync(panes.map(({ id }) => id));
    if (revealing) arrangement?.activate(revealing);
  }, [arrangement, panes, revealing]);

  useEffect(
    () => arrangement && saveLayoutChanges(arrangement, workbench.client, workspace.id),
    [arrangement, workbench, workspace.id],
  );

  useEffect(() => {
    if (inView) workbench.stage = arrangement;
  }, [workbench, arrangement, inView]);

  // Left to itself, dockview would close a tab on Delete and leave its pane running unseen.
  const onTabKey = (event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const id = target.matches('.dv-tab') && target.querySelector<HTMLElement>('.tab')?.dataset.pane;
    const pane = panes.find((pane) => pane.id === id);
    if (!pane || !['Enter', 'Delete', 'Backspace'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Enter') workbench.reveal(pane);
    else workbench.closePane(pane);
  };

  return (
    <div ref={element} className="dock" onKeyDownCapture={onTabKey}>
      <InView value={inView}>
        <DockviewReact
          theme={THEME}
          components={COMPONENTS}
          defaultTabComponent={Tab}
          rightHeaderActionsComponent={GroupActions}
          watermarkComponent={Watermark}
          disableFloatingGroups
          announcements={false}
          onReady={onReady}
        />
      </InView>
    </div>
  );
}

function Panel({ api }: IDockviewPanelProps) {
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
  const workbench = useWorkbench();
  const pane = usePane(api.id);
  useEffect(() => api.setTitle(pane?.name ?? ''), [api, pane?.name]);
  if (!pane) return null;
  return (
    <div className="tab" data-pane={pane.id}>
      {/* biome-ignore lint/a11y: dockview's own element around this is the tab, and `onTabKey` handles its keys. */}
      <div
        className="tab-label"
        onClick={() => workbench.reveal(pane)}
        onDoubleClick={() => workbench.openDialog({ type: 'rename-pane', pane: pane.id })}
      >
        <PaneLabel pane={pane} withTitle />
      </div>
      <IconButton icon={X} label={`Close ${pane.name}`} tabIndex={-1} onClick={() => workbench.closePane(pane)} />
    </div>
  );
}

function GroupActions({ activePanel }: IDockviewHeaderActionsProps) {
  const pane = usePane(activePanel?.id);
  return pane ? <PaneActions pane={pane} /> : null;
}

function Watermark({ group }: IWatermarkPanelProps) {
  return group ? <p className="starting unhurried">Starting…</p> : <NoPanes />;
}
