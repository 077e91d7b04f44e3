export interface RepositoryName {
  host: string;
  owner: string;
  name: string;
}

const WITH_SCHEME = /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/i;
const LIKE_SCP = /^(?:[^/]*@)?([^/:]+):(?!\/\/)\/?(.+)$/;

/** From a remote's address, or that of a page such as an issue's. Null for a folder on this machine. */
export function repositoryIn(address: string): RepositoryName | null {
  const [, host, path = ''] = WITH_SCHEME.exec(address) ?? LIKE_SCP.exec(address) ?? [];
  const [owner, name] = path.split('/');
  return host && owner && name ? { host, owner, name: name.replace(/\.git$/, '') } : null;
}

export const pathOf = ({ owner, name }: RepositoryName): string => `${owner}/${name}`;

/** Hosts are not compared, since a remote's may be an alias from the user's ssh settings. */
export const isSameRepository = (one: RepositoryName | null, other: RepositoryName): boolean =>
  one !== null && pathOf(one).toLowerCase() === pathOf(other).toLowerCase();
