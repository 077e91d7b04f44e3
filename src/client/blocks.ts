import type { Entry, Message } from '../protocol/conversation.ts';

/** A message and, for a call, its result. A result whose call is not loaded is a block of its own. */
export interface Block {
  /** Stays the same as entries come and go around it. */
  key: string;
  position: number;
  at: string | null;
  message: Message;
  result?: Extract<Message, { kind: 'result' }>;
  resultPosition?: number;
}

export function blocksOf(entries: Entry[]): Block[] {
  const blocks: Block[] = [];
  const unanswered = new Map<string, Block>();
  for (const { position, at, messages } of entries) {
    for (const [index, message] of messages.entries()) {
      const call = message.kind === 'result' && unanswered.get(message.call);
      if (call) {
        Object.assign(call, { result: message, resultPosition: position });
        unanswered.delete(message.call);
        continue;
      }
      const block = { key: `${position}:${index}`, position, at, message };
      if (message.kind === 'call') unanswered.set(message.call, block);
      blocks.push(block);
    }
  }
  return blocks;
}
