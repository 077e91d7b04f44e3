// Google's Gemini API.
import { openEvents, QUOTA_RESET_SECONDS, REFUSAL, TOKENS } from './wire.ts';

function entryOf({ text, functionResponse }) {
  if (functionResponse) return { result: JSON.stringify(functionResponse.response) };
  return text ? { prompt: text } : [];
}

const usageMetadata = {
  promptTokenCount: TOKENS.input,
  candidatesTokenCount: TOKENS.output,
  totalTokenCount: TOKENS.input + TOKENS.output,
};
const chunkOf = (parts, finishReason) => ({
  candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
  usageMetadata,
});
const partsFor = (call) => (call ? [{ functionCall: { name: call.name, args: call.input } }] : []);

function streamedReply(response) {
  const send = openEvents(response);
  return {
    text: (text) => send(chunkOf([{ text }])),
    end(call) {
      send(chunkOf(partsFor(call), 'STOP'));
      response.end();
    },
  };
}

function wholeReply(response) {
  const parts = [];
  return {
    text: (text) => parts.push({ text }),
    end: (call) =>
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(chunkOf([...parts, ...partsFor(call)], 'STOP'))),
  };
}

export const generateContent = {
  path: /:(streamG|g)enerateContent$/,
  entries: (body) => body.contents.filter(({ role }) => role === 'user').flatMap(({ parts }) => parts.flatMap(entryOf)),
  reply: (response) => (response.req.url.includes(':stream') ? streamedReply(response) : wholeReply(response)),
  failures: {
    error: () => ({ status: 400, error: { error: { code: 400, status: 'INVALID_ARGUMENT', message: REFUSAL } } }),
    quota: () => ({
      status: 429,
      error: {
        error: {
          code: 429,
          status: 'RESOURCE_EXHAUSTED',
          message: 'You exceeded your current quota.',
          details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${QUOTA_RESET_SECONDS}s` }],
        },
      },
    }),
  },
};
