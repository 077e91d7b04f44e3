export function readAddress(): { token: string | null; workspace: string | null } {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { token: fields.get('token'), workspace: fields.get('workspace') };
}

/** Leaves only the workspace in the address, so that a reload returns to it and the history keeps no token. */
export function writeAddress(workspace: string | null): void {
  history.replaceState(null, '', workspace ? `#${new URLSearchParams({ workspace })}` : location.pathname);
}
