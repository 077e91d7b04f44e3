import { useCallback } from 'react';
import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { Names } from '../../review/elements.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useResult } from '../../ui/result.ts';

export function Commits({ task: { id, commits, statusSince } }: { task: Task }) {
  const { api } = useHostSession().client;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each save is a reason to read again.
  const ask = useCallback(() => api.tasks.commits({ task: id }), [api, id, commits, statusSince]);
  const { value = [], error } = useResult(ask);
  if (error) return <Failure>{error}</Failure>;
  return (
    <Names
      title="Commits"
      names={value.map(({ commit, subject }) => `${commit} ${subject}`)}
      total={Math.max(commits, value.length)}
    />
  );
}
