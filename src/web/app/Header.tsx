import { Bell, ChevronLeft, FolderPlus, GitFork, Inbox, Search } from 'lucide-react';
import type { Workspace } from '../../protocol/state.ts';
import { AssistantButtons } from '../assistants/index.tsx';
import { BesideButtons } from '../beside/index.tsx';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { VIEW_BUTTONS } from '../commands/window-commands.ts';
import { GroupButton } from '../coordination/index.tsx';
import { LaunchButtons, LaunchMenu } from '../pane/Launch.tsx';
import { toneOfItem } from '../pane/status.ts';
import { ClashWarning } from '../review/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useCurrentAssistant, useDevice, useUi, useWaiting, useWorkbench } from './context.ts';
import { HomePath } from './HomePath.tsx';
import { VIEWS } from './workbench.ts';

export function Header({ workspace, home }: { workspace: Workspace | undefined; home: boolean }) {
  const workbench = useWorkbench();
  const phone = useDevice(({ phone }) => phone);
  const view = useUi(({ view }) => (home ? null : view));
  const inboxOpen = useUi(({ inboxOpen }) => inboxOpen);
  const shown = view || home ? undefined : workspace;
  const current = useCurrentAssistant();
  const assistant = view || home ? undefined : current;
  const ofWorkspace = view === 'checkouts' || view === 'review';
  return (
    <header className="header">
      {phone && !home && (
        <IconButton icon={ChevronLeft} label="Inbox and panes" onClick={() => workbench.showInbox(true)} />
      )}
      <h1 className="truncate">{view ? VIEWS[view] : (shown?.name ?? assistant?.title ?? 'Paddock')}</h1>
      <span className="header-detail truncate">
        {!phone &&
          (ofWorkspace || view === 'group' ? (
            workspace?.name
          ) : shown ? (
            <HomePath path={shown.path} />
          ) : (
            assistant?.description
          ))}
      </span>
      {assistant && <AssistantButtons assistant={assistant} />}
      {shown && <ClashWarning workspace={shown} />}
      {shown && !phone && <LaunchButtons />}
      {shown && !phone && (
        <div className="header-tools">
          <BesideButtons workspace={shown} />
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
            onClick={() => workbench.showInbox(!inboxOpen)}
          />
        )}
        {workspace && !phone && (
          <IconButton
            icon={GitFork}
            label="Checkouts"
            aria-pressed={ofWorkspace}
            onClick={() => workbench.showView(ofWorkspace ? null : 'checkouts')}
          />
        )}
        {workspace && (!phone || home) && <GroupButton workspace={workspace.id} />}
        {(!phone || home) &&
          VIEW_BUTTONS.map(({ id, icon, title, key }) => (
            <IconButton
              key={id}
              icon={icon}
              label={title}
              title={key ? `${title} (${shortcutLabel(key)})` : title}
              aria-pressed={view === id}
              onClick={() => workbench.toggleView(id)}
            />
          ))}
        <IconButton
          icon={Search}
          label="Command palette"
          title={`Command palette (${shortcutLabel('K')})`}
          onClick={() => workbench.openPalette()}
        />
        {home && (
          <IconButton
            icon={FolderPlus}
            label="Open a workspace"
            onClick={() => workbench.openDialog({ type: 'open-workspace' })}
          />
        )}
        {shown && phone && <LaunchMenu />}
      </div>
    </header>
  );
}

function WaitingBell() {
  const workbench = useWorkbench();
  const waiting = useWaiting();
  return (
    <button
      type="button"
      className="icon-button bell"
      aria-label={`${waiting.length} waiting: go to the longest`}
      title={`Go to whoever has waited longest (${shortcutLabel('J')})`}
      onClick={() => workbench.revealWaiting()}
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
