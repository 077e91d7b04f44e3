import { Bell, ChevronLeft, Eye, FolderPlus, GitFork, Inbox, Search } from 'lucide-react';
import { toneOfItem } from '../../../client/status.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { AssistantButtons } from '../assistants/index.tsx';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { VIEW_BUTTONS } from '../commands/window-commands.ts';
import { GroupButton } from '../groups/index.tsx';
import { HostTag } from '../hosts/index.tsx';
import { LaunchButtons, LaunchMenu } from '../pane/Launch.tsx';
import { ClashWarning } from '../review/index.tsx';
import { SidePanelButtons } from '../side-panel/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useCurrentAssistant, useDevice, useHostSession, useObserving, useUi, useWaiting } from './context.ts';
import { HomePath } from './HomePath.tsx';
import { VIEWS } from './host-session.ts';

export function Header({ workspace, home }: { workspace: Workspace | undefined; home: boolean }) {
  const hostSession = useHostSession();
  const phone = useDevice(({ phone }) => phone);
  const view = useUi(({ view }) => (home ? null : view));
  const inboxOpen = useUi(({ inboxOpen }) => inboxOpen);
  const shown = view || home ? undefined : workspace;
  const current = useCurrentAssistant();
  const assistant = view || home ? undefined : current;
  const observing = useObserving();
  const project = workspace?.plainHost ? undefined : workspace;
  const ofWorkspace = view === 'checkouts' || view === 'review';
  return (
    <header className="header">
      {phone && !home && (
        <IconButton icon={ChevronLeft} label="Inbox and panes" onClick={() => hostSession.showInbox(true)} />
      )}
      <h1 className="truncate">{view ? VIEWS[view] : (shown?.name ?? assistant?.title ?? 'Paddock')}</h1>
      {!home && view !== 'fleet' && <HostTag />}
      <span className="header-detail truncate">
        {!phone &&
          (ofWorkspace || view === 'group' ? (
            workspace?.name
          ) : shown?.plainHost ? (
            `A plain host: each pane ${ENDS_WITH_CONNECTION}`
          ) : shown ? (
            <span className="header-path">
              <HomePath path={shown.path} />
            </span>
          ) : (
            assistant?.description
          ))}
      </span>
      {observing && (
        <span className="host-tag" data-tone="attention" title="This device may look, and change nothing">
          <Eye />
          Observing only
        </span>
      )}
      {assistant && !observing && <AssistantButtons assistant={assistant} />}
      {shown && project && <ClashWarning workspace={shown} />}
      {shown && !phone && <LaunchButtons />}
      {shown && project && !phone && !observing && (
        <div className="header-tools">
          <SidePanelButtons workspace={shown} />
        </div>
      )}
      <div className="header-tools">
        {!home && <WaitingBell />}
        {!phone && (
          <IconButton
            icon={Inbox}
            label="Inbox"
            title={`Inbox (${shortcutLabel('Y')})`}
            aria-pressed={inboxOpen}
            onClick={() => hostSession.showInbox(!inboxOpen)}
          />
        )}
        {project && !phone && (
          <IconButton
            icon={GitFork}
            label="Checkouts"
            aria-pressed={ofWorkspace}
            onClick={() => hostSession.showView(ofWorkspace ? null : 'checkouts')}
          />
        )}
        {project && (!phone || home) && <GroupButton workspace={project.id} />}
        {(!phone || home) &&
          VIEW_BUTTONS.map(({ id, icon, title, key }) => (
            <IconButton
              key={id}
              icon={icon}
              label={title}
              title={key ? `${title} (${shortcutLabel(key)})` : title}
              aria-pressed={view === id}
              onClick={() => hostSession.toggleView(id)}
            />
          ))}
        <IconButton
          icon={Search}
          label="Command palette"
          title={`Command palette (${shortcutLabel('K')})`}
          onClick={() => hostSession.openPalette()}
        />
        {home && !observing && (
          <IconButton
            icon={FolderPlus}
            label="Open a workspace"
            onClick={() => hostSession.openDialog({ type: 'open-workspace' })}
          />
        )}
        {shown && phone && !observing && <LaunchMenu />}
      </div>
    </header>
  );
}

function WaitingBell() {
  const hostSession = useHostSession();
  const waiting = useWaiting();
  return (
    <button
      type="button"
      className="icon-button bell"
      aria-label={`${waiting.length} waiting: go to the longest`}
      title={`Go to whoever has waited longest (${shortcutLabel('J')})`}
      onClick={() => hostSession.appWindow.revealWaiting()}
    >
      <Bell />
      {waiting[0] && (
        <span className="count" data-tone={toneOfItem(waiting[0])}>
          {waiting.length}
        </span>
      )}
    </button>
  );
}
