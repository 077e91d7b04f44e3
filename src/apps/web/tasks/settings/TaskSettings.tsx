import { useState } from 'react';
import type { Config } from '../../../../protocol/config.ts';
import { NO_ISOLATION, SANDBOX_KINDS } from '../../../../protocol/task.ts';
import { useHost, useHostSession } from '../../app/context.ts';
import { sortedWorkspaces } from '../../app/selectors.ts';
import { Choice, Entry } from '../../settings/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { Select } from '../../ui/Select.tsx';
import { describeStatus, useSandboxStatus, useTaskSettings } from '../sandboxes.ts';
import { isIsolated, kindName } from '../words.ts';
import { AllowList } from './AllowList.tsx';
import { SignIn } from './SignIn.tsx';
import './task-settings.css';

const KINDS = Object.fromEntries(SANDBOX_KINDS.map((kind) => [kind, kindName(kind)]));
const APPROVALS = { true: 'Ask', false: 'Do not ask' };
const NETWORKS = { none: 'None', 'allow-list': 'Allow-list', open: 'Open' };
const REACH = {
  none: 'Nothing can be reached, not even a model.',
  'allow-list': 'Refused hosts are shown on the task.',
  open: 'Every host but this machine can be reached.',
};

function Policy({ path }: { path: string | undefined }) {
  const { settings, error } = useTaskSettings(path);
  const statuses = useSandboxStatus(path).value;
  const sandboxForAll = useHost(({ state }) => state.settings.user?.tasks.sandbox);
  if (!settings) return <Failure>{error}</Failure>;
  const { table, own, inherited, configuredSandbox } = settings;
  const { sandbox, network } = { sandbox: own.sandbox ?? inherited.sandbox, network: own.network ?? inherited.network };
  const status = statuses?.find(({ kind }) => kind === sandbox);
  const choice = (key: 'sandbox' | 'approvals' | 'network', options: Record<string, string>) => ({
    at: [...table, key],
    value: `${own[key] ?? ''}`,
    options: { '': `${path ? 'As for all' : 'Default'}: ${options[`${inherited[key]}`]}`, ...options },
    read: (value: string) => (value === '' ? null : key === 'approvals' ? value === 'true' : value),
  });
  const amount = (key: 'memory_mb' | 'pids') => ({
    at: [...table, key],
    value: `${own[key] ?? ''}`,
    placeholder: `${inherited[key]}`,
  });
  const sandboxChoice = choice('sandbox', KINDS);
  if (!path || !sandboxForAll) sandboxChoice.options[''] = 'Not set';
  const unset = !configuredSandbox && `New starts on a worktree, with no isolation. The command line uses ${sandbox}. `;
  const hint = !isIsolated(sandbox) ? (
    <span data-tone="attention">{NO_ISOLATION} The settings for approvals and the network do not bind it.</span>
  ) : (
    <span data-tone={status?.problem ? 'failure' : undefined}>
      {unset}
      {status ? describeStatus(status) : 'Trying it…'}
    </span>
  );
  return (
    <>
      <section aria-label="Sandbox settings">
        <Choice label="Sandbox" hint={hint} {...sandboxChoice} />
        <Choice
          label="Approvals"
          hint="Whether an agent asks before it acts in a sandbox."
          {...choice('approvals', APPROVALS)}
        />
        <Entry
          label="Memory"
          hint="In MB, for each task."
          type="number"
          min={16}
          read={Number}
          {...amount('memory_mb')}
        />
        <Entry label="Processes" type="number" min={16} read={Number} {...amount('pids')} />
        <Choice label="Network" hint={REACH[network]} {...choice('network', NETWORKS)} />
      </section>
      {network !== 'none' && (
        <AllowList at={[...table, 'allow']} own={own.allow ?? []} inherited={inherited.allow ?? []} />
      )}
    </>
  );
}

export function TaskSettings({ config, close }: { config: Config; close(): void }) {
  const { workspace } = useHostSession();
  const workspaces = sortedWorkspaces(useHost(({ state }) => state.workspaces));
  const [path, setPath] = useState('');
  return (
    <>
      <section aria-label="Tasks">
        <h3>Tasks</h3>
        <Entry
          label="Running at once"
          hint="In all projects together. 0 starts none."
          at={['tasks', 'limit']}
          value={`${config.tasks.limit}`}
          read={Number}
          type="number"
          min={0}
        />
        <div className="setting">
          <strong>Settings for</strong>
          <Select
            label="Settings for"
            value={path}
            options={{ '': 'All projects', ...Object.fromEntries(workspaces.map(({ path, name }) => [path, name])) }}
            onChange={setPath}
          />
        </div>
      </section>
      <Policy key={path} path={path || undefined} />
      <SignIn path={path || (workspace ?? workspaces[0])?.path} close={close} />
    </>
  );
}
