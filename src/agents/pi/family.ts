// What Pi shares with Oh My Pi, which grew out of it: the command line, and most of the extension interface.

import { basename, join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import type { Reporter } from '../signals/plugin.ts';

interface Message {
  role: string;
  content: { text?: string }[];
  stopReason?: string;
  errorMessage?: string;
  usage?: { cost?: { total?: number } };
}

/** The fields that are used, of whichever events have them. */
export interface Event {
  toolCallId: string;
  toolName: string;
  args: unknown;
  messages: Message[];
  willContinue?: boolean;
  approvalMode?: string;
  aborted?: boolean;
  status?: number;
  headers?: Record<string, string>;
}

export interface Context {
  /** A subagent and a one-shot run have no interface. */
  hasUI: boolean;
  ui: {
    confirm(title: string, message: string, ...rest: unknown[]): Promise<unknown>;
    select(title: string, options: string[], ...rest: unknown[]): Promise<unknown>;
    setWidget(key: string, make: ((screen: never) => object) | undefined): void;
  };
  model?: { id: string };
  isIdle(): boolean;
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined;
  sessionManager: { getSessionId(): string; getEntries(): { message?: Message }[] };
}

type Handler = (event: Event, context: Context) => void;

export interface Host {
  on(event: string, handler: Handler): void;
  sendUserMessage?(text: string): void;
}

/** Reports what both agents tell alike. It runs inside them, so it may use only its arguments. */
export function followSession(report: Reporter, host: Host) {
  let last: Message | undefined;
  let resetsAt: number | undefined;

  const onAny = (name: string, handle: Handler) =>
    host.on(name, (event, context) => {
      try {
        handle(event, context);
      } catch {
        // Another version's event must not put an error on the user's screen.
      }
    });
  const on = (name: string, handle: Handler) =>
    onAny(name, (event, context) => context.hasUI && handle(event, context));

  function tellFacts(_: Event, context: Context): void {
    const usage = context.getContextUsage();
    const costs = context.sessionManager.getEntries().map(({ message }) => message?.usage?.cost?.total ?? 0);
    report('facts', {
      model: context.model?.id,
      contextUsed: usage?.tokens,
      contextWindow: usage?.contextWindow,
      costUsd: costs.reduce((sum, cost) => sum + cost, 0),
    });
  }

  for (const name of ['session_start', 'session_switch', 'session_branch']) {
    on(name, (_, context) => report('opened', { id: context.sessionManager.getSessionId() }));
    on(name, tellFacts);
  }
  // An extension is loaded anew for each conversation, and the one before may then no longer be used.
  on('session_start', () => report.onPrompt(host.sendUserMessage?.bind(host)));
  on('session_shutdown', () => report.onPrompt(undefined));
  on('model_select', tellFacts);
  on('turn_end', tellFacts);
  on('agent_start', () => {
    [last, resetsAt] = [undefined, undefined];
    report('turn-start', {});
  });
  on('after_provider_response', ({ status, headers }) => {
    const seconds = status === 429 ? Number(headers?.['retry-after']) : 0;
    resetsAt = seconds > 0 ? Date.now() + 1000 * seconds : undefined;
  });
  on('agent_end', ({ messages }) => {
    last = messages.findLast(({ role }) => role === 'assistant');
  });
  onAny('message_update', () => report('progress', {}));
  // Waiting for a subagent is not a tool at work. The subagent's own tools are.
  onAny(
    'tool_execution_start',
    ({ toolCallId: id, toolName: name }) => name !== 'task' && report('tool-start', { id, name }),
  );
  onAny('tool_execution_end', ({ toolCallId: id }) => report('tool-end', { id }));

  function endTurn(aborted = false): void {
    if (aborted || !last || last.stopReason === 'aborted') report('turn-end', { outcome: 'interrupted' });
    else if (last.stopReason === 'error')
      report('turn-end', { outcome: 'error', message: last.errorMessage, resetsAt });
    else report('turn-end', { outcome: 'done', message: last.content.map(({ text }) => text ?? '').join('') });
  }

  return { on, endTurn };
}

export const familyArguments: Adapter['arguments'] = ({ flags, model, prompt }) => [
  ...(model ? ['--model', model] : []),
  ...flags,
  // Even after `--`, a word that starts with @ names a file.
  ...(prompt ? ['--', prompt.replace(/^@/, ' @')] : []),
];

export const injectExtension =
  (source: () => string): NonNullable<Adapter['inject']> =>
  ({ flags, folder }) => ({ flags: ['-e', join(folder, 'paddock.js'), ...flags], files: { 'paddock.js': source() } });

export const portable: Adapter['portable'] = {
  path: (log, cwd) => join(`--${cwd.slice(1).replace(/[/:]/g, '-').slice(-200)}--`, basename(log)),
  companions: (log) => [basename(log, '.jsonl')],
};
