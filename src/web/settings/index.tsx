// The settings screens. The shell loads this file at once, so anything heavy belongs behind `import()`.

import type { Workbench } from '../app/workbench.ts';

/** Always mounted, beside the shell's dialogs. */
export function Settings() {
  return null;
}

/** Sits at the foot of the sidebar or the rail, or among the workspace tabs. There is room for one `IconButton`. */
export function SettingsButton() {
  return null;
}

/** Called once for each workbench, before it has connected. */
export function registerSettingsCommands(_workbench: Workbench): void {}
