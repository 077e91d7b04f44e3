import { randomUUID } from 'node:crypto';

export const TITLE = 'Mock session';
export const SUMMARY = '<summary>The user sent a few prompts.</summary>';
export const REFUSAL = 'The mock model refused this request';
export const TOKENS = { input: 1200, output: 40 };
export const QUOTA_RESET_SECONDS = 3600;

export const quotaResetsAt = () => Math.floor(Date.now() / 1000) + QUOTA_RESET_SECONDS;
export const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** Message content is a string or a list of parts in every protocol. */
export const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
export const textOf = (content) =>
  partsOf(content)
    .map((part) => part.text ?? '')
    .join('\n');

/** Opens a stream of server-sent events and returns its sender. An event with a `type` is named after it. */
export function openEvents(response, headers = {}) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  return (event) => response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
}
