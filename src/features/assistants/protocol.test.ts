import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelFlags, modelId } from '../../agents/hermes/model-id.ts';
import { ensureBotChat } from './bot-chat.ts';
import { repliesIn } from './gateway.ts';
import { listAssistants } from './listings.ts';

test('a provider and a model come out of their id as they went in', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[\w-]+(:[\w-]+)?$/), fc.string(), (provider, model) => {
      expect(modelFlags(modelId(provider, model))).toEqual([`--provider=${provider}`, `--model=${model}`]);
    }),
  );
  expect(modelFlags('vendor/name:free')).toEqual(['--model=vendor/name:free']);
});

test("a frame's replies are found among events, requests and noise", () => {
  const reply = fc.record({ id: fc.nat(), result: fc.string() }, { noNullPrototype: true });
  const other = fc.oneof(
    fc.string().filter((text) => !text.includes('"id"')),
    fc.nat().map((id) => JSON.stringify({ id, method: 'approval' })),
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(reply, other)), (messages) => {
      const frame = messages.map((message) => (typeof message === 'string' ? message : JSON.stringify(message)));
      expect(repliesIn(frame.join('\n'))).toEqual(messages.filter((message) => typeof message !== 'string'));
    }),
  );
});

test('no metadata hides a profile, and no name that could be a flag is listed', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.jsonValue(), async (ui_meta, display_name) => {
      const profiles = ['default', '--yolo', '../x', 'scout'].map((name) => ({ name, ui_meta, display_name }));
      const listed = await listAssistants({ call: async (_, __, result) => result.parse({ profiles }) });
      expect(listed).toEqual([{ id: 'scout', title: expect.stringMatching(/\S/), description: '' }]);
    }),
  );
});

test('clients that race and lose answers all get the same Bot Chat, and none creates one that it could see', async () => {
  const faults = fc.array(fc.constantFrom('none', 'none', 'none', 'refused', 'lost', 'empty'), { size: 'medium' });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), faults, fc.boolean(), async (scheduler, planned, existed) => {
      const faults = [...planned];
      let [saved, created] = [existed ? 'old' : null, 0];
      const methods = {
        'profiles.list': () => ({ profiles: [{ name: 'p', canonical_session: saved && { id: saved } }] }),
        'session.list': (_, fault) => ({
          sessions: [
            { id: 'other', title: 'Other' },
            ...(saved && fault !== 'empty' ? [{ id: saved, title: 'Bot Chat' }] : []),
          ],
        }),
        'session.create': () => ({ session_id: `new ${++created}` }),
        'session.title': ({ session_id }) => {
          if (saved) throw new Error('Title is already in use');
          saved = session_id;
        },
        'session.close': () => {},
      };
      const gateway = {
        async call(method, params, result) {
          await scheduler.schedule(Promise.resolve());
          const fault = faults.pop();
          if (fault === 'refused') throw new Error(fault);
          const answer = methods[method](params, fault);
          if (fault === 'lost') throw new Error(fault);
          return result.parse(answer);
        },
      };
      const race = () => scheduler.waitFor(Promise.allSettled([1, 2, 3].map(() => ensureBotChat(gateway, 'p'))));
      for (const { status, value } of await race()) if (status === 'fulfilled') expect(value).toBe(saved);
      faults.length = 0;
      expect((await race()).map(({ value }) => value)).toEqual(Array(3).fill(saved ?? 'none was saved'));
      if (existed) expect(created).toBe(0);
    }),
  );
});
