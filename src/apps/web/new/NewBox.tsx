import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { NO_ISOLATION, SANDBOX_KINDS } from '../../../protocol/task.ts';
import { HostSessionContext, useAllHosts, useHostSession, useOnline, useUi } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { launchableAgents, usualAgent } from '../pane/Launch.tsx';
import { assertUploadable } from '../pane/upload.ts';
import { BranchField, ChoiceField, Field, useLongSubmit } from '../review/dialogs/fields.tsx';
import { useTrust } from '../review/dialogs/trust.tsx';
import { CloseFooter } from '../review/elements.tsx';
import { useTaskSettings } from '../tasks/sandboxes.ts';
import { isIsolated, workspaceName } from '../tasks/words.ts';
import { Failure } from '../ui/Failure.tsx';
import { SandboxNote, SharingNote } from './notes.tsx';
import { PromptField } from './PromptField.tsx';
import { Runners } from './Runners.tsx';
import { startWork } from './start.ts';
import {
  COMMAND,
  changePrompt,
  emptyPrompt,
  isQueued,
  isSandbox,
  newChoices,
  newDraft,
  type Runner,
  type Where,
} from './state.ts';
import './new.css';

const WHERE: [Where, string][] = [
  ['host', 'A worktree, queued'],
  ['attended', 'A worktree, now'],
  ...SANDBOX_KINDS.filter(isIsolated).map((kind): [Where, string] => [kind, `A ${kind} sandbox`]),
  ['folder', "The workspace's folder"],
];

const NOTES: Partial<Record<Where, string>> = {
  host: `A task on its own branch. It waits its turn, and if its check fails, Paddock asks the agent to fix that. ${NO_ISOLATION}`,
  attended: `A task on its own branch. It starts at once, and only you prompt the agent. ${NO_ISOLATION}`,
  folder: 'No task and no branch: the agent works on the files that are there.',
};

/** The one way to start work from a prompt, in any workspace of any host. */
export function NewBox({ close }: { close(): void }) {
  const front = useHostSession();
  const [inFront] = useState(front.workspace && front.key(front.workspace.id));
  const [chosen, setChosen] = useState(() => {
    const { elsewhere } = newDraft.getSnapshot();
    return elsewhere && elsewhere.front === inFront ? elsewhere.chosen : inFront;
  });
  // The chosen one stays while its host is offline, so that a lost connection does not take the form from under the keys.
  const workspaces = useAllHosts('workspaces').filter(
    ({ key, stale, source }) => (!stale || key === chosen) && !source.observing,
  );
  const choose = (chosen: string) => {
    setChosen(chosen);
    newDraft.update({ elsewhere: { chosen, front: inFront } });
  };
  const workspace = workspaces.find(({ key }) => key === chosen) ?? (chosen ? undefined : workspaces[0]);
  const choice = (workspaces.length > 1 || !workspace) && (
    <ChoiceField
      label="Workspace"
      value={workspace?.key}
      options={workspaces
        .map(({ key, name, source }): [string, string] => [key, workspaceName(name, source.host)])
        .sort(([, one], [, other]) => one.localeCompare(other))}
      onChange={choose}
    />
  );
  if (!workspace) {
    return (
      <form>
        <h2>New</h2>
        <p>{chosen ? 'That workspace is closed. What you typed is kept.' : 'Open a workspace first.'}</p>
        {workspaces.length > 0 && choice}
        <CloseFooter close={close} />
      </form>
    );
  }
  return (
    <HostSessionContext value={workspace.source}>
      <NewForm workspace={workspace} workspaceChoice={choice} close={close} />
    </HostSessionContext>
  );
}

/** Those that were last chosen, as far as they can run here, or else the usual agent. */
function useRunners(workspace: Workspace, { several, command }: { several: boolean; command: boolean }) {
  const hostSession = useHostSession();
  useUi(({ knownAgents }) => knownAgents);
  const agents = launchableAgents(hostSession, workspace)?.filter(({ visible }) => visible);
  const possible = useSource(newChoices, ({ runners }) => runners).filter(({ agent }) =>
    agent === COMMAND ? command : agents?.some(({ id }) => id === agent),
  );
  const usual = usualAgent(hostSession, agents ?? null)?.id ?? (command && agents ? COMMAND : undefined);
  const fallback: Runner[] = usual === undefined ? [] : [{ agent: usual, model: '' }];
  return { agents, runners: possible.length > 0 ? possible.slice(0, several ? undefined : 1) : fallback };
}

/** Files are saved on the host as they are attached, so that a draft keeps them through a reload. */
function useAttaching({ plainHost }: Workspace) {
  const { client, host } = useHostSession();
  const [underWay, setUnderWay] = useState(0);
  const [error, setError] = useState<string>();
  const save = async (key: string, files: File[]) => {
    if (plainHost) throw new Error(`Paddock keeps no files on ${plainHost}, a plain host. Copy it with scp.`);
    assertUploadable(files);
    for (const file of files) {
      const { name } = file;
      const { path } = await client.api.tasks.attach({ name, bytes: new Uint8Array(await file.arrayBuffer()) });
      changePrompt(key, ({ attachments }) => ({ attachments: [...attachments, { host, name, path }] }));
    }
  };
  const attach = async (key: string, files: File[]) => {
    setError(undefined);
    setUnderWay((count) => count + 1);
    await save(key, files).catch((error) => setError(messageOf(error)));
    setUnderWay((count) => count - 1);
  };
  return { attach, error, busy: underWay > 0 };
}

function NewForm({
  workspace,
  workspaceChoice,
  close,
}: {
  workspace: Workspace;
  workspaceChoice: ReactNode;
  close(): void;
}) {
  const hostSession = useHostSession();
  const { path, plainHost } = workspace;
  const draft = useSource(newDraft, (state) => state);
  const lastWhere = useSource(newChoices, ({ where }) => where);
  const { settings, error: unread } = useTaskSettings(path);
  const wanted = lastWhere ?? (settings && (settings.configuredSandbox ?? 'host'));
  const trust = useTrust(path, { inSandbox: isSandbox(wanted) });
  const online = useOnline();
  const attaching = useAttaching(workspace);
  const { busy, error, submit, isOpen } = useLongSubmit();
  const [more, setMore] = useState(Boolean(draft.title || draft.branch || draft.base));

  const noTasks = plainHost ? 'A plain host has no tasks.' : trust.error;
  const where = noTasks ? 'folder' : wanted;
  const queued = isQueued(where);
  const { agents, runners } = useRunners(workspace, { several: where !== 'folder', command: queued });
  const several = draft.prompts.length > 1;
  const takesPrompt =
    queued || runners.every(({ agent }) => agents?.find(({ id }) => id === agent)?.capabilities.firstPrompt);
  const unready = !where || runners.length === 0 || attaching.busy || !online;
  const field = (name: 'title' | 'branch' | 'base' | 'directory') => ({
    value: draft[name],
    onChange: (value: string) => newDraft.update({ [name]: value }),
  });
  const addAgent = () => {
    const unused = agents?.find(({ id }) => !runners.some(({ agent }) => agent === id)) ?? agents?.[0];
    if (unused) newChoices.update({ runners: [...runners, { agent: unused.id, model: '' }] });
  };

  const start = submit(async () => {
    // It must not run in a place that the form has not shown.
    if (!where || unready) return;
    if (!takesPrompt && draft.prompts.some(({ text }) => text.trim()))
      throw new Error('That agent takes no first prompt. Queue it as a task, or start it without one.');
    if (where !== 'folder' && !(await trust.settle())) return;
    const [pane] = await startWork({ hostSession, workspace, where, runners, draft });
    // Alternatives cost a run each, so the next prompt does not get them unasked.
    if (runners.length > 1) newChoices.update({ runners: runners.slice(0, 1) });
    // If the user left while it started, their keys must not follow it.
    if (!isOpen()) return;
    close();
    if (pane) hostSession.reveal(pane);
    else hostSession.showView('board', { tab: 'tasks' });
  });

  const count = draft.prompts.length * runners.length;
  return (
    <form onSubmit={start}>
      <h2>New in {workspaceName(workspace.name, hostSession.host)}</h2>
      {draft.prompts.map((prompt, index) => (
        <PromptField
          key={prompt.key}
          prompt={prompt}
          number={several ? index + 1 : null}
          placeholder="What should be done? Paste images here too."
          readOnly={busy}
          onFiles={(files) => attaching.attach(prompt.key, files)}
        />
      ))}
      <Runners runners={runners} agents={agents ?? []} offersCommand={queued && runners.length === 1} />
      {agents && runners.length === 0 && <p>No agent is both installed and visible. `paddock doctor` lists them.</p>}
      <div className="fields new-place">
        {workspaceChoice}
        {plainHost ? (
          <Field label={`Directory on ${plainHost}`} placeholder="~" {...field('directory')} />
        ) : (
          <ChoiceField<Where>
            label="Runs in"
            value={where ?? undefined}
            options={noTasks ? WHERE.slice(-1) : WHERE}
            onChange={(where) => newChoices.update({ where })}
          />
        )}
      </div>
      {isSandbox(where) ? (
        <SandboxNote path={path} kind={where} />
      ) : (
        <p className="new-note">{noTasks ?? (where && NOTES[where])}</p>
      )}
      {where !== 'folder' && (
        <div className="new-extras">
          {runners[0]?.agent !== COMMAND && (
            <button type="button" className="button quiet" title="Each makes an alternative" onClick={addAgent}>
              <Plus />
              Add an agent
            </button>
          )}
          <button
            type="button"
            className="button quiet"
            title="Each makes a task"
            onClick={() => newDraft.update({ prompts: [...draft.prompts, emptyPrompt()] })}
          >
            <Plus />
            Add a prompt
          </button>
          <button type="button" className="button quiet" aria-expanded={more} onClick={() => setMore(!more)}>
            Branch and base
          </button>
        </div>
      )}
      {where !== 'folder' && more && (
        <div className="fields">
          {queued && !several && (
            <Field label="Title" maxLength={200} placeholder="From the prompt" {...field('title')} />
          )}
          {!several && <Field label="Branch" placeholder="From the prompt" {...field('branch')} />}
          <BranchField label="Base" directory={path} placeholder="The current one" {...field('base')} />
        </div>
      )}
      {where === 'attended' && count === 1 && <SharingNote path={path} branch={draft.branch.trim()} />}
      {where !== 'folder' && trust.question}
      {!online && <p role="status">You can start it once the connection is back. What you type is kept.</p>}
      <Failure>{error ?? attaching.error ?? (noTasks ? null : unread)}</Failure>
      <CloseFooter close={close}>
        <button type="submit" className="button primary" aria-disabled={busy || unready}>
          {attaching.busy ? 'Attaching…' : count > 1 ? `Start ${count} tasks` : 'Start'}
        </button>
      </CloseFooter>
    </form>
  );
}
