import { ChevronLeft, Ellipsis, Eye, Inbox, Kanban, Plus } from 'lucide-react';
import { toneOfItem } from '../../../client/status.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { AssistantButtons } from '../assistants/index.tsx';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { HostTag } from '../hosts/index.tsx';
import { LaunchMenu, otherLaunchers, QuickLaunch } from '../pane/Launch.tsx';
import { ClashWarning } from '../review/index.tsx';
import { ToolsMenu } from '../side-panel/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { useCurrentAssistant, useDevice, useHostSession, useObserving, useUi, useWaiting } from './context.ts';
import { HomePath } from './HomePath.tsx';
import { type HostSession, VIEWS } from './host-session.ts';

/** Commands, by their titles. Those that do not apply just now are left out. */
const MORE = [
  ['Fleet view', 'History', 'Usage', 'Go to whoever has waited longest'],
  ['Review changes', 'Open a workspace', 'Command palette'],
];

function moreMenu({ commands }: HostSession): MenuItem[][] {
  const { available } = commands;
  return MORE.map((titles) =>
    titles
      .flatMap((wanted) => available.filter(({ title }) => title === wanted))
      .map(({ title, icon, key, run }) => ({ title, icon, run, shortcut: key && shortcutLabel(key) })),
  );
}

/** It has at most eight buttons. Anything more belongs in a menu, and in the palette. */
export function Header({ workspace, home }: { workspace: Workspace | undefined; home: boolean }) {
  const hostSession = useHostSession();
  const phone = useDevice(({ phone }) => phone);
  const view = useUi(({ view }) => (home ? null : view));
  const shown = view || home ? undefined : workspace;
  const current = useCurrentAssistant();
  const assistant = view || home ? undefined : current;
  const observing = useObserving();
  const project = shown?.plainHost ? undefined : shown;
  const launches = shown !== undefined && !observing;
  return (
    <header className="header">
      {phone && !home && (
        <IconButton icon={ChevronLeft} label="Inbox and panes" onClick={() => hostSession.showInbox(true)} />
      )}
      <h1 className="truncate">{view ? VIEWS[view] : (shown?.name ?? assistant?.title ?? 'Paddock')}</h1>
      {!home && view !== 'fleet' && view !== 'board' && <HostTag />}
      <span className="header-detail truncate">
        {!phone && (view === 'review' || view === 'group') && workspace?.name}
        {!phone && (shown ? <Location workspace={shown} /> : assistant?.description)}
      </span>
      {observing && (
        <span className="host-tag" data-tone="attention" title="This device may look, and change nothing">
          <Eye />
          Observing only
        </span>
      )}
      {assistant && !observing && <AssistantButtons assistant={assistant} />}
      {project && <ClashWarning workspace={project} />}
      {launches && (phone ? <LaunchMenu /> : <QuickLaunch />)}
      {launches && project && !phone && <ToolsMenu workspace={project} />}
      <div className="header-tools">
        {(!phone || home) && (
          <button
            type="button"
            className="button quiet"
            aria-label="Board"
            title={shortcutLabel("'")}
            aria-pressed={view === 'board'}
            onClick={() => hostSession.toggleView('board')}
          >
            <Kanban />
            Board
          </button>
        )}
        {!home && <InboxButton />}
        <button
          data-changes
          type="button"
          // On a task's page, Merge is the one to stand out.
          className={view === 'task' ? 'button quiet' : 'button primary'}
          aria-label="New"
          title={shortcutLabel('L')}
          onClick={() => hostSession.openDialog({ type: 'new' })}
        >
          <Plus />
          New
        </button>
        <Menu
          icon={Ellipsis}
          label="More"
          sections={() => [...moreMenu(hostSession), launches && !phone ? otherLaunchers(hostSession) : []]}
        />
      </div>
    </header>
  );
}

function Location({ workspace }: { workspace: Workspace }) {
  if (workspace.plainHost) return `A plain host: each pane ${ENDS_WITH_CONNECTION}`;
  return (
    <span className="header-path">
      <HomePath path={workspace.path} />
    </span>
  );
}

function InboxButton() {
  const hostSession = useHostSession();
  const phone = useDevice(({ phone }) => phone);
  const open = useUi(({ inboxOpen }) => inboxOpen);
  const waiting = useWaiting();
  if (phone && waiting.length === 0) return null;
  return (
    <button
      type="button"
      className="button quiet"
      aria-label="Inbox"
      title={`${waiting.length} waiting (${shortcutLabel('Y')})`}
      aria-pressed={open}
      onClick={() => hostSession.showInbox(!open)}
    >
      <Inbox />
      {!phone && 'Inbox'}
      {waiting[0] && <span className="count" data-tone={toneOfItem(waiting[0])} data-shows={waiting.length} />}
    </button>
  );
}
