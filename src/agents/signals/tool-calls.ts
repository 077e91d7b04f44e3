// For agents whose log tells of a tool call, while only their title tells whether it waits for approval.

import { toolText } from './payload.ts';
import { questionOf } from './question.ts';
import type { Ask, Signal } from './signal.ts';

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export function askOfCall({ id, name, input }: ToolCall, questionTool: string): Ask {
  return name === questionTool
    ? { key: id, kind: 'question', ...questionOf(input) }
    : { key: id, kind: 'permission', tool: name, text: toolText(input) };
}

export const callEnded = (id: string): Signal[] => [
  { type: 'tool-end', id },
  { type: 'answered', key: id },
];
