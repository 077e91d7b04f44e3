import type { Host } from '../pi/family.ts';
import type { Reporter } from '../signals/plugin.ts';

interface Screen {
  hasOverlay(): boolean;
  getFocused(): { disableSubmit?: boolean; scenes?: unknown } | null;
}

/**
 * A conversation starts before the prompt box takes Enter, and before the set-up wizard covers that. This gives a
 * reporter that holds everything back until both are over. It runs inside Oh My Pi, so it may use only its arguments.
 */
export function holdUntilStarted(report: Reporter, host: Host): Reporter {
  const POLL_MS = 50;
  let held: (() => void)[] | undefined;
  let timer: NodeJS.Timeout | undefined;
  let asked = false;

  function release(): void {
    clearInterval(timer);
    for (const tell of held ?? []) tell();
    held = undefined;
  }

  function look(screen: Screen): void {
    const focused = screen.getFocused();
    if (focused?.scenes && !asked) {
      asked = true;
      report('question', { key: 'set-up', input: { questions: [{ question: 'Its set-up wizard is open.' }] } });
    }
    if (!focused?.disableSubmit && !screen.hasOverlay()) release();
  }

  host.on('session_start', (_, { hasUI, ui }) => {
    if (!hasUI || timer) return;
    try {
      // Only a widget is handed the screen.
      ui.setWidget('paddock', (screen: Screen) => {
        if (typeof screen.getFocused === 'function' && typeof screen.hasOverlay === 'function') {
          held = [];
          timer = setInterval(look, POLL_MS, screen).unref();
        }
        return { render: () => [], invalidate() {} };
      });
      ui.setWidget('paddock', undefined);
    } catch {
      // Another version must not put an error on the user's screen.
    }
  });

  const holding: (...args: Parameters<Reporter>) => void = (event, payload) => {
    if (event === 'turn-start') release();
    if (held) held.push(() => report(event, payload));
    else report(event, payload);
  };
  return Object.assign(holding, { onPrompt: report.onPrompt });
}
