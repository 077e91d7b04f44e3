/** What a remote sandbox needs besides busybox and git, by the path that each has inside. */
export const REMOTE_PROGRAMS = {
  '/bin/node': process.execPath,
  '/bin/script': '/usr/bin/script',
  '/usr/bin/setpriv': '/usr/bin/setpriv',
};
