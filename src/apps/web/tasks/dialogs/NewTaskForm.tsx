import { useState } from 'react';
import { SANDBOX_KINDS, type SandboxKind } from '../../../../protocol/task.ts';
import { useHost, useHostSession, useUi } from '../../app/context.ts';
import { sortedWorkspaces } from '../../app/selectors.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { BranchField, ChoiceField, Field, LongField, useLongSubmit } from '../../review/dialogs/fields.tsx';
import { useTrust } from '../../review/dialogs/trust.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IsolationWarning } from '../marks.tsx';
import { describeStatus, useSandboxStatus, useTaskSettings } from '../sandboxes.ts';
import { showTask } from '../state.ts';
import { kindName } from '../words.ts';

/** In the place of an agent's id. */
const COMMAND = '';

const given = (text: string) => text.trim() || undefined;

export function NewTaskForm({ close }: { close(): void }) {
  const hostSession = useHostSession();
  const workspaces = sortedWorkspaces(useHost(({ state }) => state.workspaces));
  const agents = useUi(({ agents }) => agents)?.filter(({ visible }) => visible);
  const [path, setPath] = useState((hostSession.workspace ?? workspaces[0])?.path ?? '/');
  const [text, setText] = useState({ title: '', prompt: '', model: '', command: '', branch: '', base: '' });
  const [runner, setRunner] = useState(hostSession.state.settings.user?.agent);
  const [chosenKind, setKind] = useState<SandboxKind>();
  const { settings, error: unread } = useTaskSettings(path);
  const statuses = useSandboxStatus(path);
  const trust = useTrust(path);
  const { busy, error, submit, isOpen } = useLongSubmit();

  const agent = runner === COMMAND ? undefined : (agents?.find(({ id }) => id === runner) ?? agents?.[0]);
  const sandbox = chosenKind ?? settings?.own.sandbox ?? settings?.inherited.sandbox;
  const statusOf = (kind: SandboxKind | undefined) => statuses.value?.find((status) => status.kind === kind);
  const status = statusOf(sandbox);
  const field = (name: keyof typeof text) => ({
    value: text[name],
    onChange: (value: string) => setText({ ...text, [name]: value }),
  });

  const queue = submit(async () => {
    // It must not run in a kind that the form has not shown.
    if (!sandbox || trust.loading) return;
    await trust.settle();
    await hostSession.client.api.tasks.create({
      path,
      sandbox,
      title: text.title,
      prompt: given(text.prompt),
      branch: given(text.branch),
      base: given(text.base),
      ...(agent ? { agent: agent.id, model: given(text.model) } : { args: ['sh', '-c', text.command] }),
    });
    if (!isOpen()) return;
    close();
    showTask(hostSession, null);
  });

  return (
    <form onSubmit={queue}>
      <h2>New task</h2>
      <div className="fields">
        <Field label="Title" required maxLength={200} placeholder="Fix the flaky login test" {...field('title')} />
        {workspaces.length > 1 && (
          <ChoiceField
            label="Project"
            value={path}
            options={workspaces.map(({ path, name }) => [path, name])}
            onChange={setPath}
          />
        )}
      </div>
      <LongField label="Prompt" placeholder="By default, the title" {...field('prompt')} />
      <div className="fields">
        <ChoiceField
          label="Run by"
          value={agent?.id ?? COMMAND}
          options={[...(agents ?? []).map(({ id, name }): [string, string] => [id, name]), [COMMAND, 'A command']]}
          onChange={(chosen) => {
            setRunner(chosen);
            setText({ ...text, model: '' });
          }}
        />
        {agent ? (
          <Field
            label="Model"
            placeholder={agent.model ?? 'Its default'}
            disabled={!agent.capabilities.modelFlag}
            {...field('model')}
          />
        ) : (
          <Field label="Command" required placeholder="A line for sh" {...field('command')} />
        )}
      </div>
      <ChoiceField<SandboxKind>
        label="Sandbox"
        value={sandbox}
        options={SANDBOX_KINDS.map((kind) => [
          kind,
          `${kindName(kind)}${statusOf(kind)?.problem ? ': unavailable' : ''}`,
        ])}
        onChange={setKind}
      />
      <p className="sandbox-status" role="status" data-tone={status?.problem ? 'failure' : undefined}>
        {status ? describeStatus(status) : (statuses.error ?? 'Trying it…')}
      </p>
      <IsolationWarning kind={sandbox} />
      <div className="fields">
        <Field label="Branch" placeholder="Named after the title" {...field('branch')} />
        <BranchField label="Base" directory={path} placeholder="The current branch" {...field('base')} />
      </div>
      {trust.question}
      <Failure>{error ?? unread ?? trust.error}</Failure>
      <Footer action="Queue" busy={busy || trust.loading || !sandbox || !agents} close={close} />
    </form>
  );
}
