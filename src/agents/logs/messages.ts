// Makes messages of the forms that most agents' logs have in common.

import { structuredPatch } from 'diff';
import type { Message } from '../../protocol/conversation.ts';
import { field, list, matches, text } from '../signals/payload.ts';
import { otherThan } from './kinds.ts';

/** A string, or the text of a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  const ofPart = (part: unknown) => text(part, 'text') ?? (matches(part, 'type', /image/i) ? '[image]' : []);
  return content.flatMap(ofPart).join('\n');
}

/** One message, or none for blank text. */
export const said = (kind: Exclude<Message['kind'], 'call' | 'result'>, words: string | undefined): Message[] =>
  words?.trim() ? [{ kind, text: words }] : [];

/** Past this many changed lines, an edit is shown as all of one text replaced by the other. */
const MOST_EDITS = 200;

const marked = (mark: string, lines: string) => (lines ? lines.replace(/\n$/, '').replace(/^/gm, mark) : '');

export function diffOf(before: string, after: string): string {
  const ended = (lines: string) => lines.replace(/\n?$/, '\n');
  const options = { maxEditLength: MOST_EDITS };
  const patch = before && after && structuredPatch('', '', ended(before), ended(after), '', '', options);
  if (patch) return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n@@\n');
  return [marked('-', before), marked('+', after)].filter(Boolean).join('\n');
}

const firstOf = (value: unknown, ...names: string[]) =>
  names.map((name) => field(value, name)).find((found) => typeof found === 'string');

function editOf(input: unknown): string | undefined {
  const after = firstOf(input, 'new_string', 'newString', 'newText', 'new_text', 'new_str', 'content');
  const before = firstOf(input, 'old_string', 'oldString', 'oldText', 'old_text', 'old_str');
  return after === undefined ? undefined : diffOf(before ?? '', after);
}

const valueText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/** A tool call. Input that names a file and its new text, in any agent's usual words, becomes a diff. */
export function toolCall(call: string | undefined, tool: string | undefined, input: unknown): Message {
  const common = { kind: 'call', call: call ?? '', tool: tool ?? 'tool' } as const;
  const path = firstOf(input, 'file_path', 'filePath', 'path');
  const edits = path ? [input, ...list(input, 'edits')].flatMap((edit) => editOf(edit) ?? []) : [];
  if (path && edits.length > 0) return { ...common, text: path, diff: edits.join('\n@@\n') };
  const command = text(input, 'command');
  if (command) return { ...common, text: command };
  const fields = typeof input === 'object' && input ? Object.entries(input) : [];
  const lines = fields.map(([name, value]) => (fields.length === 1 ? '' : `${name}: `) + valueText(value));
  return { ...common, text: typeof input === 'string' ? input : lines.join('\n') };
}

export const toolResult = (call: string | undefined, output: string | undefined, failed: boolean): Message => ({
  kind: 'result',
  call: call ?? '',
  text: output ?? '',
  failed,
});

/** Tools that the provider runs, such as an advisor, have their calls and their results in the reply. */
const CALL_BLOCK = /^(\w+_)?tool_use$/;
const RESULT_BLOCK = /^\w+_tool_result$/;

const unknownBlockType = otherThan(`
  text thinking redacted_thinking redactedThinking toolCall image compaction fallback container_upload`);

/** For `Reading.unknown`: the first kind among a reply's blocks that is not understood. */
export const unknownBlock = (blocks: unknown[]): string | undefined =>
  blocks
    .map((block) => unknownBlockType(text(block, 'type')))
    .find((type) => type && !CALL_BLOCK.test(type) && !RESULT_BLOCK.test(type));

function providerResult(block: unknown): Message {
  const parts = [field(block, 'content')].flat();
  const wordsOf = (part: unknown) =>
    typeof part === 'string' ? part : firstOf(part, 'text', 'stdout', 'url', 'error_code');
  const failed = field(block, 'is_error') === true || matches(block, 'content.type', /_error$/);
  return toolResult(text(block, 'tool_use_id'), parts.flatMap((part) => wordsOf(part) ?? []).join('\n'), failed);
}

/** A block of a reply, in the form of Anthropic's API. */
export function replyBlock(block: unknown): Message[] {
  const type = text(block, 'type') ?? '';
  if (RESULT_BLOCK.test(type)) return [providerResult(block)];
  if (CALL_BLOCK.test(type)) return [toolCall(text(block, 'id'), text(block, 'name'), field(block, 'input'))];
  return type === 'thinking' ? said('thinking', text(block, 'thinking')) : said('assistant', text(block, 'text'));
}

/** The tools' results among such blocks. */
export const resultBlocks = (blocks: unknown[]): Message[] =>
  blocks
    .filter((block) => text(block, 'type') === 'tool_result')
    .map((block) =>
      toolResult(text(block, 'tool_use_id'), textOf(field(block, 'content')), field(block, 'is_error') === true),
    );
