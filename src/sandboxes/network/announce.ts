import { closeSync, openSync, writeSync } from 'node:fs';

/** Prints this and ends the output, which the script that started this process waits for. */
export function announce(value: number): void {
  writeSync(1, `${value}`);
  closeSync(1);
  // Otherwise a connection would get that descriptor, and Node would take it for the output.
  openSync('/dev/null', 'w');
}
