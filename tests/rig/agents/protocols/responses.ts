// OpenAI's Responses API.
import { newId, openEvents, quotaResetsAt, REFUSAL, TOKENS, textOf } from './wire.ts';

function entryOf(item) {
  if (item.type?.endsWith('_call_output')) return { result: textOf(item.output) };
  if (item.type === 'agent_message')
    return { prompt: item.content.map((part) => part.text ?? part.encrypted_content).join('') };
  return item.role === 'user' ? { prompt: textOf(item.content) } : [];
}

/** A call whose input is a string goes to a custom tool, which takes free text in place of JSON. */
function itemOf({ input, ...tool }) {
  const ids = { id: newId('fc'), call_id: newId('call') };
  if (typeof input === 'string') return { type: 'custom_tool_call', ...ids, ...tool, input };
  return { type: 'function_call', ...ids, ...tool, arguments: JSON.stringify(input) };
}

const quotaHeaders = (percent) => ({
  'x-codex-primary-used-percent': percent,
  'x-codex-primary-window-minutes': 300,
  'x-codex-primary-reset-at': quotaResetsAt(),
});

function reply(response) {
  const send = openEvents(response, quotaHeaders(25));
  const id = newId('resp');
  const message = { type: 'message', id: newId('msg'), role: 'assistant', content: [] };
  let text = '';
  send({ type: 'response.created', response: { id } });
  return {
    text(delta) {
      if (!text) send({ type: 'response.output_item.added', item: message });
      text += delta;
      send({ type: 'response.output_text.delta', item_id: message.id, delta });
    },
    end(call) {
      if (text)
        send({ type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text }] } });
      if (call) send({ type: 'response.output_item.done', item: itemOf(call) });
      const usage = {
        input_tokens: TOKENS.input,
        output_tokens: TOKENS.output,
        // ccusage takes a fork's replies for copies if their figures are the same as its parent's.
        output_tokens_details: { reasoning_tokens: replies++ % TOKENS.output },
        total_tokens: TOKENS.input + TOKENS.output,
      };
      send({ type: 'response.completed', response: { id, usage } });
      response.end();
    },
  };
}

let replies = 0;

export const responses = {
  path: /\/v1\/responses$/,
  entries: (body) => body.input.flatMap(entryOf),
  reply,
  failures: {
    error: () => ({ status: 400, error: { error: { type: 'invalid_request_error', message: REFUSAL } } }),
    quota: () => ({
      status: 429,
      headers: quotaHeaders(100),
      error: { error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: quotaResetsAt() } },
    }),
  },
};
