import type { Entry, Message } from '../../protocol/conversation.ts';

type Of<Kind> = Extract<Message, { kind: Kind }>;

/** A call with its result. Either is missing while it is on a page that is not loaded, or has not happened. */
export interface ToolUse {
  kind: 'tool';
  call?: Of<'call'>;
  result?: Of<'result'>;
}

/** One row of a conversation. `positions` are those of the entries that it shows. */
export type Block = (Exclude<Message, Of<'call' | 'result'>> | ToolUse) & {
  key: string;
  at: string | null;
  positions: number[];
};

export function blocksOf(entries: Entry[]): Block[] {
  const blocks: Block[] = [];
  const unanswered = new Map<string, Block & ToolUse>();
  for (const { position, at, messages } of entries) {
    for (const [index, message] of messages.entries()) {
      const place = { key: `${position}:${index}`, at, positions: [position] };
      if (message.kind === 'call') {
        const use = { kind: 'tool' as const, call: message, ...place };
        unanswered.set(message.call, use);
        blocks.push(use);
      } else if (message.kind === 'result') {
        const use = unanswered.get(message.call);
        unanswered.delete(message.call);
        if (use) Object.assign(use, { result: message, positions: [...use.positions, position] });
        else blocks.push({ kind: 'tool', result: message, ...place });
      } else blocks.push({ ...message, ...place });
    }
  }
  return blocks;
}
