import { Circle, FileCode, Save, Search, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { checkoutAt, checkoutName } from '../../../client/checkouts.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useDevice, useHost, useHostSession, useOnline } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { sidePanelOf } from '../side-panel/state.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import type { FileBuffer } from './buffer.ts';
import { FileTree } from './FileTree.tsx';
import { FileView } from './FileView.tsx';
import { type Project, projectOf } from './project.ts';

import './files.css';

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

function Tab({
  project,
  path,
  current,
  askToClose,
}: {
  project: Project;
  path: string;
  current: boolean;
  askToClose(): void;
}) {
  const dirty = useSource(project.buffer(path), (state) => state.dirty);
  // Only a file of a linked worktree has an absolute path.
  const checkout = useHost(({ state }) => checkoutAt(state, path));
  return (
    <li
      className="file-tab"
      data-current={current}
      ref={(tab) => void (current && tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' }))}
    >
      <button type="button" title={path} aria-current={current} onClick={() => project.open(path)}>
        {nameOf(path)}
        {checkout && <small> {checkoutName(checkout)}</small>}
      </button>
      <IconButton
        icon={dirty ? Circle : X}
        label={`Close ${nameOf(path)}${dirty ? ', which has unsaved edits' : ''}`}
        data-dirty={dirty}
        onClick={dirty ? askToClose : () => project.close(path)}
      />
    </li>
  );
}

function SaveButton({ buffer }: { buffer: FileBuffer }) {
  const dirty = useSource(buffer, (state) => state.dirty);
  return <IconButton icon={Save} label="Save" disabled={!dirty} onClick={() => buffer.save()} />;
}

export function Files({ workspace, active }: { workspace: Workspace; active: boolean }) {
  const hostSession = useHostSession();
  const project = projectOf(hostSession.client, workspace.id);
  const tabs = useSource(sidePanelOf(hostSession.client, workspace.id), (state) => state.tabs);
  const activeTab = useSource(sidePanelOf(hostSession.client, workspace.id), (state) => state.activeTab);
  const [closing, setClosing] = useState<string | null>(null);
  const online = useOnline();
  useEffect(() => project.setWatching(active && online), [project, active, online]);
  // The user may be back from a window that they closed with edits in it.
  const focused = useDevice(({ focused }) => focused);
  useEffect(() => {
    if (active && online && focused) void project.loadTabs();
  }, [project, active, online, focused]);

  return (
    <section className="side-panel-column" aria-label="Files and editor">
      <div className="side-panel-bar file-tabs">
        <IconButton icon={Search} label="Open a file" onClick={() => hostSession.openPalette('files')} />
        <ul aria-label="Open files">
          {tabs.map((path) => (
            <Tab
              key={path}
              project={project}
              path={path}
              current={path === activeTab}
              askToClose={() => setClosing(path)}
            />
          ))}
        </ul>
        {activeTab && <SaveButton buffer={project.buffer(activeTab)} />}
      </div>
      <div className="files">
        <FileTree project={project} shown={activeTab} />
        <div className="file-views">
          {tabs.map((path) => (
            <div key={path} className="side-panel-layer" inert={path !== activeTab}>
              <FileView buffer={project.buffer(path)} />
            </div>
          ))}
          {!activeTab && (
            <EmptyState icon={FileCode} title="No file is open">
              <p>Choose one, or follow a path in a terminal.</p>
            </EmptyState>
          )}
        </div>
      </div>
      {closing && (
        <FormDialog
          title={`Close ${nameOf(closing)}?`}
          action="Discard edits"
          destructive
          submit={async () => project.close(closing)}
          onClose={() => setClosing(null)}
        >
          It has edits that are not saved.
        </FormDialog>
      )}
    </section>
  );
}
