// What Paddock's own plugins report. They see the agent from inside, so they speak in signals' terms already.

import { field, knownCost, list, number, outcomeOfError, planOf, text, toolText } from './payload.ts';
import { questionOf } from './question.ts';
import type { Signal } from './signal.ts';

type Maybe<T> = { [Key in keyof T]?: T[Key] | undefined };

export interface PluginReports {
  /** The agent shows this conversation, or with no id an empty one. */
  opened: Maybe<{ id: string }>;
  'turn-start': object;
  'turn-end': { outcome: 'done' | 'interrupted' | 'error' } & Maybe<{ message: string; resetsAt: number }>;
  'tool-start': { id: string; name: string };
  'tool-end': { id: string };
  /** `text` says what is asked, or else the tool's `input` does. `cue` is as in an ask. */
  permission: { key: string } & Maybe<{ tool: string; text: string; input: unknown; cue: string }>;
  /** `input` has the usual form of an ask-the-user tool. */
  question: { key: string; input: unknown; cue?: string };
  answered: { key: string };
  progress: object;
  facts: Maybe<{
    model: string;
    mode: string;
    contextUsed: number | null;
    contextWindow: number;
    costUsd: number;
    todos: unknown[];
  }>;
}

function fromFacts(payload: unknown): Signal {
  const known = [
    ...['model', 'mode'].map((name) => [name, text(payload, name)]),
    ...['contextUsed', 'contextWindow'].map((name) => [name, number(payload, name)]),
    ['costUsd', field(payload, 'costUsd') === undefined ? undefined : (knownCost(payload, 'costUsd') ?? null)],
    ['plan', field(payload, 'todos') ? planOf(list(payload, 'todos')) : undefined],
  ];
  return { type: 'facts', facts: Object.fromEntries(known.filter(([, value]) => value !== undefined)) };
}

function fromTurnEnd(payload: unknown): Signal {
  const [said, message] = [text(payload, 'outcome'), text(payload, 'message')];
  const outcome = said === 'done' || said === 'interrupted' ? said : outcomeOfError(message);
  return { type: 'turn-end', outcome, message, resetsAt: number(payload, 'resetsAt') };
}

export function fromPlugin(event: string, payload: unknown): Signal[] {
  const [id, key, input] = [text(payload, 'id'), text(payload, 'key'), field(payload, 'input')];
  const ask = key && { key, cue: text(payload, 'cue'), awaitsReply: field(payload, 'awaitsReply') === true };
  switch (event as keyof PluginReports) {
    case 'opened':
      return [
        ...(id ? [{ type: 'conversation', id, certain: true } as const] : []),
        { type: 'ready', hooksSuffice: true },
      ];
    case 'turn-start':
      return [{ type: 'turn-start' }];
    case 'turn-end':
      return [fromTurnEnd(payload)];
    case 'tool-start':
      return id ? [{ type: 'tool-start', id, name: text(payload, 'name') ?? 'tool' }] : [];
    case 'tool-end':
      return [{ type: 'tool-end', id }];
    case 'permission': {
      if (!ask) return [];
      const exact = text(payload, 'text') ?? (input ? toolText(input) : '');
      return [{ type: 'ask', ask: { ...ask, kind: 'permission', tool: text(payload, 'tool'), text: exact } }];
    }
    case 'question':
      if (!ask) return [];
      // One can come before any conversation is open.
      return [
        { type: 'ask', ask: { ...ask, kind: 'question', ...questionOf(input), data: input }, hooksSuffice: true },
      ];
    case 'answered':
      return key ? [{ type: 'answered', key }] : [];
    case 'progress':
      return [{ type: 'progress' }];
    case 'facts':
      return [fromFacts(payload)];
    default:
      return [];
  }
}
