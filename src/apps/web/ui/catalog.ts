import { useCallback, useEffect, useState } from 'react';
import type { Model, ModelCatalog } from '../../../protocol/contract/agents.ts';
import { messageOf } from '../../../protocol/errors.ts';

/** The models that `ask` gives, with a way to refresh them. They stay while it is asked again, and if that fails. */
export function useCatalog(ask: (refresh: boolean) => Promise<ModelCatalog | null>) {
  const [state, setState] = useState({ models: [] as Model[], trouble: null as string | null, asking: true });
  const load = useCallback(
    async (refresh: boolean) => {
      setState((state) => ({ ...state, asking: true }));
      const answer = await ask(refresh).then(
        (catalog) => ({ models: catalog?.models ?? [], trouble: catalog?.error ?? null }),
        (error) => ({ trouble: messageOf(error) }),
      );
      setState((state) => ({ ...state, ...answer, asking: false }));
    },
    [ask],
  );
  useEffect(() => void load(false), [load]);
  return { ...state, refresh: () => state.asking || load(true) };
}
