// On macOS a process finds DNS and the directory of users through its bootstrap port. The one that it inherits belongs to a
// login session, and dies at logout. The user's own lasts, and programs that are started afterwards inherit it.

import koffi from 'koffi';
import { messageOf } from '../../protocol/errors.ts';

const TASK_BOOTSTRAP_PORT = 4;

/** If the system refuses a step, nothing changes. Two of the calls are private, so a later macOS may lack them. */
export function leaveLoginSession(system = koffi.load('/usr/lib/libSystem.B.dylib')): void {
  try {
    moveToUsersPort(system);
  } catch (error) {
    console.error(`Panes will lose DNS when you log out: ${messageOf(error)}`);
  }
}

function moveToUsersPort(system: ReturnType<typeof koffi.load>): void {
  const getRoot = system.func('int bootstrap_get_root(uint32_t port, _Out_ uint32_t *root)');
  const lookUp = system.func(
    'int bootstrap_look_up_per_user(uint32_t root, const char *service, uint32_t uid, _Out_ uint32_t *port)',
  );
  const setPort = system.func('int task_set_special_port(uint32_t task, int which, uint32_t port)');
  const [task, inherited] = [system.symbol('mach_task_self_'), system.symbol('bootstrap_port')];

  const [root, users] = [[0], [0]];
  if (getRoot(koffi.decode(inherited, 'uint32_t'), root) !== 0) return;
  if (lookUp(root[0], null, process.getuid?.(), users) !== 0) return;
  if (setPort(koffi.decode(task, 'uint32_t'), TASK_BOOTSTRAP_PORT, users[0]) !== 0) return;
  koffi.encode(inherited, 'uint32_t', users[0]);
}
