import { processes, signal } from '../platform/processes.ts';
import { isInteractiveShell } from '../platform/programs.ts';
import { FOCUS_REPORTS } from '../protocol/input-modes.ts';
import type { Engine } from '../terminal/engine.ts';

const MOUSE_REPORT = /\x1b\[<\d+;\d+;\d+[Mm]|\x1b\[M[\s\S]{3}|\x1b\[\d+;\d+;\d+M/g;
const FOCUS_REPORT = /\x1b\[[IO]/g;

export const withoutReports = (bytes: Uint8Array): Buffer =>
  Buffer.from(Buffer.from(bytes).toString('latin1').replace(MOUSE_REPORT, '').replace(FOCUS_REPORT, ''), 'latin1');

/** Input without the reports that the program does not want, which were on their way when it turned them off. */
export function withoutStrayReports(bytes: Uint8Array, engine: Engine): Uint8Array {
  let text = Buffer.from(bytes).toString('latin1');
  if (!engine.tracksMouse) text = text.replace(MOUSE_REPORT, '');
  if (!engine.mode(FOCUS_REPORTS)) text = text.replace(FOCUS_REPORT, '');
  return text.length === bytes.length ? bytes : Buffer.from(text, 'latin1');
}

/** Notices when a job that changed how input is sent has died without changing it back, leaving that to a shell. */
export class ModeOwner {
  #group = 0;

  constructor(private readonly foreground: () => number) {}

  /** Call after output. */
  abandoned(engine: Engine): boolean {
    if (!engine.tracksMouse && engine.kittyFlags === 0 && !engine.mode(FOCUS_REPORTS)) {
      this.#group = 0;
      return false;
    }
    this.#group ||= this.foreground();
    return this.#group > 0 && !signal(-this.#group, 0);
  }

  /** A job may die before its output is read, and then the shell seems to be the owner. No shell wants the mouse. */
  mouseAtPrompt(engine: Engine): boolean {
    return engine.tracksMouse && isInteractiveShell(processes.arguments(this.foreground()));
  }
}
