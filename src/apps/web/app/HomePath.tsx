import { useEffect, useState } from 'react';
import { withTilde } from '../../../protocol/text.ts';
import { useHostSession, useOnline } from './context.ts';

/** A path of the host, with `~` for its home folder. */
export function HomePath({ path }: { path: string }) {
  const { client, observing } = useHostSession();
  const online = useOnline();
  const [home, setHome] = useState<string | null>(null);
  useEffect(() => {
    if (online && !observing) client.api.workspaces.home({}).then(setHome, () => {});
  }, [client, online, observing]);
  if (home === null) return online && !observing ? null : path;
  return <span title={path}>{withTilde(path, home)}</span>;
}
