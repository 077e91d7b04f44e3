// Anthropic's Messages API.
import { newId, openEvents, partsOf, quotaResetsAt, REFUSAL, TOKENS, textOf } from './wire.ts';

function entryOf(part) {
  if (part.type === 'tool_result') return { result: textOf(part.content) };
  return part.type === 'text' ? { prompt: part.text } : [];
}

const quotaHeaders = (used) => ({
  'anthropic-ratelimit-unified-status': used < 1 ? 'allowed' : 'rejected',
  'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  'anthropic-ratelimit-unified-reset': quotaResetsAt(),
  'anthropic-ratelimit-unified-5h-utilization': used,
  'anthropic-ratelimit-unified-5h-reset': quotaResetsAt(),
});

function reply(response, { model }) {
  const send = openEvents(response, { 'request-id': newId('req'), ...quotaHeaders(0.25) });
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  send({
    type: 'message_start',
    message: { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage },
  });
  let hasText = false;
  return {
    text(text) {
      if (!hasText) send({ type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } });
      hasText = true;
      send({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } });
    },
    end(call) {
      if (hasText) send({ type: 'content_block_stop', index: 0 });
      if (call) {
        const index = hasText ? 1 : 0;
        send({
          type: 'content_block_start',
          index,
          content_block: { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} },
        });
        send({
          type: 'content_block_delta',
          index,
          delta: { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        });
        send({ type: 'content_block_stop', index });
      }
      send({ type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage });
      send({ type: 'message_stop' });
      response.end();
    },
  };
}

export const messages = {
  path: /\/v1\/messages$/,
  entries: (body) =>
    body.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => partsOf(content).flatMap(entryOf)),
  reply,
  failures: {
    error: () => ({
      status: 400,
      error: { type: 'error', error: { type: 'invalid_request_error', message: REFUSAL } },
    }),
    quota: () => ({
      status: 429,
      headers: { 'x-should-retry': 'false', ...quotaHeaders(1) },
      error: { type: 'error', error: { type: 'rate_limit_error', message: 'Usage limit reached' } },
    }),
  },
};
