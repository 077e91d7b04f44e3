// OpenAI's Chat Completions API.
import { newId, openEvents, partsOf, QUOTA_RESET_SECONDS, quotaResetsAt, REFUSAL, TOKENS, textOf } from './wire.ts';

function entriesOf({ role, content }) {
  if (role === 'tool') return { result: textOf(content) };
  return role === 'user' ? partsOf(content).flatMap(({ text }) => (text ? { prompt: text } : [])) : [];
}

function reply(response, { model }) {
  const send = openEvents(response);
  const chunk = {
    id: newId('chatcmpl'),
    object: 'chat.completion.chunk',
    created: Math.floor(Date.now() / 1000),
    model,
  };
  const sendDelta = (delta) => send({ ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] });
  return {
    text: (content) => sendDelta({ content }),
    end(call) {
      if (call) {
        const called = { name: call.name, arguments: JSON.stringify(call.input) };
        sendDelta({ tool_calls: [{ index: 0, id: newId('call'), type: 'function', function: called }] });
      }
      const usage = {
        prompt_tokens: TOKENS.input,
        completion_tokens: TOKENS.output,
        total_tokens: TOKENS.input + TOKENS.output,
      };
      send({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage });
      response.end('data: [DONE]\n\n');
    },
  };
}

export const chat = {
  path: /\/v1\/chat\/completions$/,
  entries: (body) => body.messages.flatMap(entriesOf),
  reply,
  failures: {
    error: () => ({ status: 400, error: { error: { type: 'invalid_request_error', message: REFUSAL } } }),
    quota: () => ({
      status: 429,
      headers: { 'retry-after': QUOTA_RESET_SECONDS },
      error: {
        error: {
          type: 'insufficient_quota',
          code: 'insufficient_quota',
          message: 'You exceeded your current quota. It resets in 1h.',
          resets_at: quotaResetsAt(),
        },
      },
    }),
  },
};
