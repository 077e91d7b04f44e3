import type { Reporter } from '../signals/plugin.ts';
import type { Context, followSession, Host } from './family.ts';

/** Runs inside Pi, so it may use only its arguments. */
export const extension = (report: Reporter, follow: typeof followSession) => (host: Host) => {
  const SETTLE_MS = 500;
  const { on, endTurn } = follow(report, host);
  let unsettled: NodeJS.Timeout | undefined;

  on('agent_settled', ({ aborted }) => {
    clearTimeout(unsettled);
    endTurn(aborted);
  });
  // Older versions never say that they have settled.
  on('agent_end', (_, context) => {
    clearTimeout(unsettled);
    unsettled = setTimeout(() => void (async () => context.isIdle() && endTurn())().catch(() => {}), SETTLE_MS);
  });

  // Every dialog is some extension's. Events give only its title, so the rest is read as it passes through.
  on('session_start', (_, context) => {
    const ui: Context['ui'] & { paddockWatches?: boolean } = context.ui;
    if (ui.paddockWatches) return;
    ui.paddockWatches = true;
    const { confirm, select } = ui;
    const firstLine = (title: string) => `${title}`.split('\n')[0] ?? '';
    ui.confirm = (title, message, ...rest) => {
      const key = crypto.randomUUID();
      report('permission', { key, text: `${title}\n${message}`, cue: firstLine(title) });
      return confirm(title, message, ...rest).finally(() => report('answered', { key }));
    };
    ui.select = (title, options, ...rest) => {
      const key = crypto.randomUUID();
      report('question', { key, input: { questions: [{ question: title, options }] }, cue: firstLine(title) });
      return select(title, options, ...rest).finally(() => report('answered', { key }));
    };
  });
};
