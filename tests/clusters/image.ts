import { findProgram } from '../../src/platform/programs.ts';

/** What a remote sandbox needs besides busybox and git, by the path that each has inside. */
export const REMOTE_PROGRAMS = {
  '/bin/node': process.execPath,
  ...Object.fromEntries(
    ['script', 'setpriv'].map((name) => [`/bin/${name}`, findProgram(name, { PATH: '/usr/bin:/bin' }) ?? name]),
  ),
};
