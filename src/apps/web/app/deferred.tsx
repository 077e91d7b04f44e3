import { type ComponentType, useEffect } from 'react';
import { holdSpareMoments } from './idle.ts';
import { Store, useSource } from './store.ts';

/**
 * A component whose code is fetched after the first page. Unlike React's `lazy`, one that was preloaded renders at
 * once, so a key typed straight after a shortcut lands in what the shortcut opened.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const code = new Store<{ Loaded?: ComponentType<Props>; failed?: boolean }>({});
  const preload = () =>
    load().then(
      (Loaded) => code.update({ Loaded }),
      () => code.update({ failed: true }),
    );

  // biome-ignore lint/correctness/noComponentHookFactories: it is called once, at the top of a module.
  function Deferred(props: Props) {
    const { Loaded, failed } = useSource(code, (state) => state);
    useEffect(() => {
      if (code.getSnapshot().Loaded) return;
      void preload();
      return holdSpareMoments();
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return failed ? (
      <p className="unloaded" role="alert">
        This part did not load. Reload the page: your panes keep running.
      </p>
    ) : null;
  }
  return Object.assign(Deferred, { preload });
}
