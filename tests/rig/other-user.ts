import { spawnSync } from 'node:child_process';

export const NOBODY = 65534;

function missingForOtherUser() {
  if (process.getuid() !== 0) return ['root'];
  const readThisFile = ['-e', 'fs.accessSync(process.argv[1])', import.meta.filename];
  const { status } = spawnSync(process.execPath, readThisFile, { uid: NOBODY, gid: NOBODY, cwd: '/' });
  return status === 0 ? [] : ['Node and this checkout where other users can read them'];
}

/** What is missing for a test to run Paddock as `NOBODY`. */
export const OTHER_USER = missingForOtherUser();
