// For agents that load JavaScript: a plugin is a function of this program, written out as a module of its own.

import type * as Fs from 'node:fs';
import { PROMPT_FILE, REPLY_SUFFIX, REPORTS_VARIABLE } from './hooks.ts';
import type { PluginReports } from './plugin-reports.ts';

export interface Reporter {
  /** With `onReply`, the report is of a request, and that is called if Paddock answers it. */
  <Event extends keyof PluginReports>(
    event: Event,
    payload: PluginReports[Event],
    onReply?: (reply: string) => void,
  ): void;
  /** Has `submit` called with each prompt that Paddock offers, in place of any earlier one. */
  onPrompt(submit: ((text: string) => void) | undefined): void;
}

interface Address {
  adapter: string;
  variable: string;
  replySuffix: string;
  promptFile: string;
}

/** Runs inside the agent, so it may use nothing from outside itself. */
function createReporter(fs: typeof Fs, { adapter, variable, replySuffix, promptFile }: Address): Reporter {
  const [PROGRESS_MS, REPLY_POLL_MS] = [2000, 100];
  const folder = process.env[variable];
  // A nested agent inherits this, and keeps quiet.
  process.env.PADDOCK_REPORTER ??= `${process.pid}`;
  const isRoot = process.env.PADDOCK_REPORTER === `${process.pid}`;
  const shared = globalThis as { paddockReports?: number; paddockPrompts?: Fs.FSWatcher | undefined };
  let progressAt = 0;

  /** The server writes its reply, if it has one, and then removes the file. */
  function awaitReply(path: string, onReply: (reply: string) => void): void {
    const fd = fs.openSync(path, 'w+', 0o600);
    const timer = setInterval(() => {
      if (fs.existsSync(path)) return;
      clearInterval(timer);
      fs.readFile(fd, 'utf8', (_, reply) => fs.close(fd, () => reply && onReply(reply)));
    }, REPLY_POLL_MS);
    timer.unref();
  }

  const onPrompt: Reporter['onPrompt'] = (submit) => {
    shared.paddockPrompts?.close();
    if (!folder || !isRoot || !submit) return;
    const take = () => {
      try {
        const text = fs.readFileSync(`${folder}/${promptFile}`, 'utf8');
        // This fails if the server has taken it back.
        fs.unlinkSync(`${folder}/${promptFile}`);
        submit(text);
      } catch {
        // There is none, and reporting must never break the agent.
      }
    };
    shared.paddockPrompts = fs.watch(folder, { persistent: false }, take).on('error', () => {});
  };

  const report: (...args: Parameters<Reporter>) => void = (event, payload, onReply) => {
    if (!folder || !isRoot || (event === 'progress' && Date.now() < progressAt + PROGRESS_MS)) return;
    progressAt = Date.now();
    shared.paddockReports = (shared.paddockReports ?? 0) + 1;
    const file = `${folder}/${adapter}.${event}.${shared.paddockReports}`;
    try {
      if (onReply) awaitReply(file + replySuffix, onReply);
      fs.writeFileSync(`${file}~`, JSON.stringify({ ...payload, awaitsReply: Boolean(onReply) }), { mode: 0o600 });
      fs.renameSync(`${file}~`, file);
    } catch {
      // Reporting must never break the agent.
    }
  };
  return Object.assign(report, { onPrompt });
}

/**
 * A module whose default export is what `plugin` returns. Like the reporter, `plugin` may use only its arguments,
 * and `helpers` are functions under the same rule.
 */
export function pluginModule<Helpers extends ((...args: never[]) => unknown)[]>(
  adapter: string,
  plugin: (report: Reporter, ...helpers: Helpers) => unknown,
  ...helpers: Helpers
): string {
  const address: Address = { adapter, variable: REPORTS_VARIABLE, replySuffix: REPLY_SUFFIX, promptFile: PROMPT_FILE };
  const reporter = `(${createReporter})(fs, ${JSON.stringify(address)})`;
  return `import * as fs from 'node:fs';\nexport default (${plugin})(${[reporter, ...helpers]});\n`;
}
