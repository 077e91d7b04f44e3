// Writes conversations as Claude Code logs them, for what takes more, or odder, logs than the real CLI can be made to write.

import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Each method adds a record, and gives the log back. `home` is the folder that holds `projects`. */
export function claudeLog(home, cwd, { id = randomUUID(), at = Date.now() - 60_000 } = {}) {
  const path = join(home, 'projects', cwd.replace(/[^a-z0-9]/gi, '-'), `${id}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  const log = {
    id,
    path,
    last: null,
    line(fields) {
      const common = { parentUuid: log.last, uuid: randomUUID(), cwd, sessionId: id };
      const record = { ...common, timestamp: new Date(at++).toISOString(), ...fields };
      log.last = record.uuid;
      return `${JSON.stringify(record)}\n`;
    },
    raw(text) {
      appendFileSync(path, text);
      return log;
    },
    add: (fields) => log.raw(log.line(fields)),
    user: (content, fields = {}) => log.add({ ...userRecord(content), ...fields }),
    reply: (text, message = {}) => log.add(replyRecord(text, message)),
    tool(name, input, output) {
      const call = randomUUID();
      log.reply('', { content: [{ type: 'tool_use', id: call, name, input }] });
      return log.add({
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: call, content: output }] },
      });
    },
    title: (aiTitle) => log.raw(`${JSON.stringify({ type: 'ai-title', aiTitle })}\n`),
    /** Many turns at once: `prompt N` and `reply N`. */
    turns(count) {
      const turn = (_, n) => log.line(userRecord(`prompt ${n}`)) + log.line(replyRecord(`reply ${n}`));
      return log.raw(Array.from({ length: count }, turn).join(''));
    },
  };
  return log;
}

const userRecord = (content) => ({ type: 'user', origin: { kind: 'human' }, message: { role: 'user', content } });

const replyRecord = (text, message = {}) => ({
  type: 'assistant',
  message: {
    id: `msg_${randomUUID()}`,
    role: 'assistant',
    model: 'claude-test',
    content: [{ type: 'text', text }],
    usage: { input_tokens: 10, output_tokens: 5, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 },
    ...message,
  },
});
