// An operation with several steps names the moments between them, so that a test can end the server at each.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/**
 * Kills this process here, if the file that `PADDOCK_TEST_CRASH` names asks for that. It holds the name of a point, or
 * a number of points to go, which counts down. It is left holding `crashed at NAME`.
 */
export function crashPoint(name: string): void {
  const file = process.env.PADDOCK_TEST_CRASH;
  if (!file || !existsSync(file)) return;
  const wanted = readFileSync(file, 'utf8');
  if (Number(wanted) > 1) writeFileSync(file, `${Number(wanted) - 1}`);
  if (wanted !== name && wanted !== '1') return;
  writeFileSync(file, `crashed at ${name}`);
  process.kill(process.pid, 'SIGKILL');
}
