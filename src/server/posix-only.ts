import { assertPosix, SYSTEM, type System } from '../platform/system.ts';

/** By procedure or by area, what each is called when it is refused. */
const NEED_POSIX = new Map([
  ['tasks.create', 'Tasks and their sandboxes'],
  ['sandboxes.login', 'Tasks and their sandboxes'],
  ['groups.pause', 'Pausing a group'],
  ['transfer', 'Moving an agent between hosts'],
]);

export function assertSupported([area = '', procedure]: readonly string[], system: System = SYSTEM): void {
  const feature = !system.posix && (NEED_POSIX.get(area) ?? NEED_POSIX.get(`${area}.${procedure}`));
  if (feature) assertPosix(feature, system);
}
