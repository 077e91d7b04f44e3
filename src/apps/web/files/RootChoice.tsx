import { useCallback } from 'react';
import { useHost } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { useResult } from '../ui/result.ts';
import { Select } from '../ui/Select.tsx';
import type { Project } from './project.ts';
import { rootsOf } from './roots.ts';

/** Chooses the checkout whose files the tree shows, where there are several. */
export function RootChoice({ project }: { project: Project }) {
  const { client, workspace, tree } = project;
  const root = useSource(tree, ({ root }) => root);
  const published = useHost(
    ({ state }) => Object.values(state.repositories).flatMap(({ checkouts }) => checkouts).length,
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: either may mean that there is another checkout.
  const list = useCallback(() => rootsOf(client, workspace), [client, workspace, root, published]);
  const { value: roots = [] } = useResult(list);
  const options = Object.fromEntries(roots.map(({ path, name }) => [path, name]));
  if (roots.length < 2 && !root) return null;
  return (
    <Select
      label="Checkout"
      value={root}
      options={root in options || roots.length === 0 ? options : { ...options, [root]: 'Removed' }}
      onChange={(path) => project.setRoot(path)}
    />
  );
}
