import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

const SCHEMA = `
  CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_updated, revert);
  CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);`;

function start() {
  const world = startIndex('opencode', { OPENCODE_DB: '~/own.db' });
  const database = world.database('own.db', SCHEMA);
  let clock = 1_800_000_000_000;
  const session = () => {
    const id = `ses_${++clock}`;
    database.insert('session', { id, directory: '/app', title: 'New session - today', time_updated: clock });
    return id;
  };
  const say = (session_id, text) => {
    const row = { id: `msg_${++clock}`, session_id, time_updated: clock };
    database.insert('message', { ...row, time_created: clock, data: { role: 'user' } });
    database.insert('part', { ...row, message_id: row.id, data: { type: 'text', text } });
    return { id: row.id, text };
  };
  const edit = ({ id, text }) =>
    database
      .prepare('UPDATE part SET data = ?, time_updated = ? WHERE id = ?')
      .run(JSON.stringify({ type: 'text', text }), ++clock, id);
  return { ...world, database, session, say, edit };
}

test('what is shown and found follows rows that are added, changed and deleted', async () => {
  const { database, session, say, edit, messages, found } = start();
  const change = fc.constantFrom('add', 'add', 'edit', 'delete');
  const steps = fc.array(fc.record({ change, target: fc.nat(), read: fc.boolean() }), { maxLength: 18, size: 'max' });
  const property = fc.asyncProperty(steps, async (steps) => {
    const id = session();
    const kept = [say(id, 'first')];
    for (const [number, { change, target, read }] of steps.entries()) {
      const [place, text] = [1 + (target % kept.length), `word${number}x`];
      if (change === 'add' || !kept[place]) kept.push(say(id, text));
      else if (change === 'edit') edit(Object.assign(kept[place], { text }));
      else database.prepare('DELETE FROM message WHERE id = ?').run(kept.splice(place, 1)[0].id);
      if (read) await messages(id);
    }
    expect((await messages(id)).map(({ text }) => text)).toEqual(kept.map(({ text }) => text));
    expect((await found('word0x')).includes(id)).toBe(kept.some(({ text }) => text === 'word0x'));
  });
  await fc.assert(property, { numRuns: 30 });
});

test('a long conversation is read whole, /undo hides its end, and a pinned copy outlives its database', async () => {
  const { index, homes, HOME, database, session, say, list, messages } = start();
  const id = session();
  const said = Array.from({ length: 1100 }, (_, n) => say(id, `prompt ${n}`));
  expect(await messages(id)).toHaveLength(1100);
  database.prepare('UPDATE session SET revert = ?').run(JSON.stringify({ messageID: said[2].id }));
  expect(await messages(id)).toHaveLength(2);
  await index.pin({ conversation: id, homes, pinned: true });
  database.close();
  rmSync(join(HOME, 'own.db'));
  expect(await list()).toMatchObject([{ id, title: 'prompt 0', cwd: '/app', copyOnly: true }]);
  expect(await messages(id)).toMatchObject([{ text: 'prompt 0' }, { text: 'prompt 1' }]);
});

test('what a killed writer left in the write-ahead log is read, and no file changes', async () => {
  const { HOME, database, session, say, list, fingerprint } = start();
  say(session(), 'hello');
  database.close();
  const writer = `new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1])
    .exec("UPDATE session SET title = 'Late'"); process.kill(process.pid, 'SIGKILL')`;
  expect(() => execFileSync(process.execPath, ['-e', writer, join(HOME, 'own.db')])).toThrow();
  const before = fingerprint();
  expect(before).toHaveLength(3);
  expect(await list()).toMatchObject([{ title: 'Late' }]);
  expect(fingerprint()).toEqual(before);
});

test('a database of another shape gives a warning, and the rows stay', async () => {
  const { database, session, say, list, warnings } = start();
  say(session(), 'hello');
  await list();
  database.exec('DROP TABLE part');
  expect(await warnings()).toMatchObject([{ message: expect.stringMatching(/own\.db: no such table: part/) }]);
  expect(await list()).toHaveLength(1);
});

test('a session in the files of an old version is read, until the database has it', async () => {
  const { index, homes, HOME, write, database, list, messages, found, spent, notUnderstood } = startIndex('opencode');
  const save = (name, data) => write(`.local/share/opencode/storage/${name}.json`, JSON.stringify(data, null, 2));
  const say = (id, message, text) => {
    save(`message/ses_old/${id}`, message);
    save(`part/${id}/prt_1`, { type: 'text', text });
  };
  save('session/global/ses_old', { directory: '/app', title: 'Breakfast', revert: { messageID: 'msg_3' } });
  say('msg_2', { role: 'assistant', time: { created: 2, completed: 3 }, tokens: { output: 7 } }, 'toast');
  say('msg_1', { role: 'user' }, 'marmalade');
  say('msg_3', { role: 'user' }, 'undone');
  expect(await list()).toMatchObject([{ id: 'ses_old', title: 'Breakfast', cwd: '/app' }]);
  expect((await messages('ses_old')).map(({ text }) => text)).toEqual(['marmalade', 'toast']);
  expect([await found('toast'), await spent(), await notUnderstood()]).toMatchObject([
    ['ses_old'],
    [{ output: 7 }],
    [],
  ]);

  const copy = database('.local/share/opencode/opencode.db', SCHEMA);
  copy.insert('session', { id: 'ses_old', directory: '/app', title: 'Copied', time_updated: 5 });
  copy.insert('message', { id: 'msg_1', session_id: 'ses_old', time_updated: 5, data: { role: 'user' } });
  copy.insert('part', { id: 'prt_1', message_id: 'msg_1', time_updated: 5, data: { type: 'text', text: 'marmalade' } });
  expect(await list()).toMatchObject([{ id: 'ses_old', title: 'Copied' }]);

  copy.exec('DELETE FROM session');
  await list();
  await index.pin({ conversation: 'ses_old', homes, pinned: true });
  rmSync(join(HOME, '.local/share/opencode/storage'), { recursive: true });
  expect(await messages('ses_old')).toMatchObject([{ text: 'marmalade' }, { text: 'toast' }]);
});
