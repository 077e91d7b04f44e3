import { closeSync, constants, openSync } from 'node:fs';
import { assertRoomForPane } from '../platform/open-files.ts';
import { openPty, sessionLeader } from '../platform/syscalls.ts';
import { KeeperHandle } from './keeper-handle.ts';
import { Pty } from './pty.ts';
import type { OpenTerminals, Start } from './terminals.ts';
import { spawnWrapped, writeEnrichedScript } from './wrapper.ts';

export const openTerminals: OpenTerminals = (paths, held, report) => {
  const keeper = new KeeperHandle(paths, held, report);

  function open(pane: string) {
    assertRoomForPane(keeper.masters.size);
    const { master, slavePath } = openPty();
    const pty = new Pty(master);
    const start = ({ program, enriched: added, size, endingFile }: Start) => {
      const slave = openSync(slavePath, constants.O_RDWR | constants.O_NOCTTY);
      try {
        pty.resize(size);
        keeper.hold(pane, master);
        const enriched = added && writeEnrichedScript(added.file, added);
        const wrapper = spawnWrapped({ ...program, enriched }, { slave, slavePath }, endingFile).on('error', () => {});
        if (wrapper.pid === undefined) throw new Error(`no process could be started in ${program.cwd}`);
        return wrapper;
      } finally {
        closeSync(slave);
      }
    };
    return { pty, start };
  }

  return {
    open,
    get keeperPid() {
      return keeper.keeperPid;
    },
    get holdsLock() {
      return keeper.holdsLock;
    },
    lockAgain: () => keeper.lockAgain(),
    inherited: () =>
      new Map([...keeper.masters].map(([id, master]) => [id, { pty: new Pty(master), leader: sessionLeader(master) }])),
    drop: (pane) => keeper.drop(pane),
    takeOver: () => keeper.replaceKeeper(),
    end: () => keeper.end(),
  };
};
