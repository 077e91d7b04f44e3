import { FolderOpen, TriangleAlert } from 'lucide-react';
import { AssistantAreas, WithAssistants } from '../assistants/index.tsx';
import { GroupScreen } from '../groups/index.tsx';
import { useStale } from '../hosts/state.ts';
import { PaneAreas } from '../layout/PaneAreas.tsx';
import { Review } from '../review/index.tsx';
import { Tasks } from '../tasks/index.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import {
  useCurrentAssistant,
  useCurrentWorkspace,
  useHome,
  useHost,
  useHostSession,
  useInFront,
  useLastWorkspace,
  useObserving,
  useUi,
} from './context.ts';
import { deferred } from './deferred.tsx';
import type { View } from './host-session.ts';

const History = deferred(async () => (await import('../history/History.tsx')).History);
const Usage = deferred(async () => (await import('../usage/Usage.tsx')).Usage);
export const preloadHistory = History.preload;
export const preloadUsage = Usage.preload;

/** Every host's panes stay laid out, so that switching to one shows them at once. */
export function HostScreens() {
  const workspace = useCurrentWorkspace();
  const lastWorkspace = useLastWorkspace();
  const assistant = useCurrentAssistant();
  const home = useHome();
  const inFront = useInFront();
  const stale = useStale();
  const view = useUi(({ view }) => view);
  const known = useHost(({ host }) => host !== null);
  const away = home || !inFront;
  return (
    <div className="host-screens" data-stale={stale}>
      {lastWorkspace ? (
        <PaneAreas current={lastWorkspace} covered={view !== null || away || !workspace} />
      ) : (
        known && !view && !away && !assistant && <NoWorkspace />
      )}
      <WithAssistants>
        <AssistantAreas covered={view !== null || away} />
      </WithAssistants>
      {view && !away && <HostView view={view} />}
    </div>
  );
}

function HostView({ view }: { view: View }) {
  const workspace = useCurrentWorkspace();
  if (view === 'fleet') return null;
  if (view === 'history') return <History />;
  if (view === 'board' || view === 'task' || view === 'compare') return <Tasks view={view} />;
  if (view === 'usage') return <Usage />;
  if (!workspace) return <NoWorkspace />;
  if (view === 'review') return <Review workspace={workspace} />;
  return <GroupScreen key={workspace.id} workspace={workspace} />;
}

export function Undrawable() {
  const { host } = useHostSession();
  return (
    useInFront() && (
      <EmptyState icon={TriangleAlert} title="This cannot be shown">
        <p>Paddock could not draw what {host ?? 'the server'} sent. Its panes are still running.</p>
      </EmptyState>
    )
  );
}

function NoWorkspace() {
  const hostSession = useHostSession();
  const observing = useObserving();
  return (
    <EmptyState icon={FolderOpen} title="No workspace is open">
      <p>A workspace is a project directory, with its panes. Opening one starts nothing.</p>
      {!observing && (
        <button
          type="button"
          className="button primary"
          onClick={() => hostSession.openDialog({ type: 'open-workspace' })}
        >
          Open a workspace
        </button>
      )}
    </EmptyState>
  );
}
