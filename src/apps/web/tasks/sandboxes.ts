import { useCallback } from 'react';
import type { SandboxStatus } from '../../../protocol/contract/tasks.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { insist } from '../app/insist.ts';
import { useResult } from '../ui/result.ts';
import { unenforcedLimits } from './words.ts';

/** The settings of a project's tasks or, without a path, of all. Undefined until the host has given its defaults. */
export function useTaskSettings(path: string | undefined) {
  const { client } = useHostSession();
  const all = useHost(({ state }) => state.settings.user?.tasks);
  const { value, error } = useResult(
    useCallback(
      async (signal: AbortSignal) => ({
        path,
        ...(await insist(client, signal, () => client.api.tasks.defaults({ path }))),
      }),
      [client, path],
    ),
  );
  if (!all || !value || value.path !== path) return { error };
  const { defaults, key } = value;
  const levels = key
    ? { table: ['tasks', 'projects', key], own: all.projects[key] ?? {}, inherited: { ...defaults, ...all } }
    : { table: ['tasks'], own: all, inherited: { ...defaults, allow: [] } };
  return { error, settings: { ...levels, configuredSandbox: levels.own.sandbox ?? all.sandbox } };
}

/** The host starts a sandbox of each kind to find out, which takes a moment. */
export function useSandboxStatus(path: string | undefined) {
  const { api } = useHostSession().client;
  return useResult(useCallback(() => api.sandboxes.status({ path }), [api, path]));
}

export const describeStatus = ({ problem, enforced }: SandboxStatus): string =>
  problem ?? `It works. ${unenforcedLimits(enforced) ?? 'Memory and processes are limited.'}`;
