import { useEffect, useState } from 'react';
import { useOnline, useWorkbench } from './context.ts';

/** A path of the host, with `~` for its home folder. */
export function HomePath({ path }: { path: string }) {
  const { client } = useWorkbench();
  const online = useOnline();
  const [home, setHome] = useState<string | null>(null);
  useEffect(() => {
    if (online) client.api.workspaces.home({}).then(setHome, () => {});
  }, [client, online]);
  if (home === null) return null;
  return <span title={path}>{`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path}</span>;
}
