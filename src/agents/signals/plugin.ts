// For agents that load JavaScript: a plugin is a function of this program, written out as a module of its own.

import type * as Fs from 'node:fs';
import { REPORTS_VARIABLE } from './hooks.ts';

export type Reporter = (event: string, payload: unknown) => void;

/** Runs inside the agent, so it may use nothing from outside itself. */
function createReporter(fs: typeof Fs, variable: string, adapter: string): Reporter {
  const folder = process.env[variable];
  // A nested agent inherits this, and keeps quiet.
  process.env.PADDOCK_REPORTER ??= `${process.pid}`;
  const isRoot = process.env.PADDOCK_REPORTER === `${process.pid}`;
  const shared = globalThis as { paddockReports?: number };
  return (event, payload) => {
    if (!folder || !isRoot) return;
    shared.paddockReports = (shared.paddockReports ?? 0) + 1;
    const file = `${folder}/${adapter}.${event.replace(/[^\w-]/g, '-')}.${shared.paddockReports}`;
    try {
      fs.writeFileSync(`${file}~`, JSON.stringify(payload ?? {}), { mode: 0o600 });
      fs.renameSync(`${file}~`, file);
    } catch {
      // Reporting must never break the agent.
    }
  };
}

/** A module whose default export is what `plugin` returns. Like the reporter, `plugin` may use only its argument. */
export const pluginModule = (adapter: string, plugin: (report: Reporter) => unknown): string =>
  `import * as fs from 'node:fs';\nexport default (${plugin})((${createReporter})(fs, '${REPORTS_VARIABLE}', '${adapter}'));\n`;
