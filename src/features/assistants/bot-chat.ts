// A profile's Bot Chat is its one session with that title. Hermes keeps titles unique and saves a new session only when
// it is titled, so a race or a crash at any step leaves one chat or none. Paddock therefore stores no id of its own.

import * as z from 'zod';
import type { Gateway } from './gateway.ts';
import { listProfiles } from './listings.ts';

const TITLE = 'Bot Chat';

const listing = z.object({
  sessions: z.array(
    z.object({
      id: z.string(),
      /** The latest session of a chat that has been compressed, whose own title may differ from the root's. */
      resolved_id: z.string().nullish(),
      title: z.string().nullish(),
      root_title: z.string().nullish(),
    }),
  ),
});

async function find(gateway: Pick<Gateway, 'call'>, profile: string): Promise<string | undefined> {
  const { sessions } = await gateway.call('session.list', { profile, title: TITLE, include_hidden: true }, listing);
  // An older Hermes lists other sessions too.
  const chat = sessions.find(({ title, root_title }) => (root_title || title) === TITLE);
  return chat?.resolved_id || chat?.id;
}

async function create(gateway: Pick<Gateway, 'call'>, profile: string): Promise<void> {
  const { session_id } = await gateway.call(
    'session.create',
    { profile, title: TITLE, hidden: true, follow_profile_config: true },
    z.object({ session_id: z.string() }),
  );
  try {
    await gateway.call('session.title', { session_id, title: TITLE }, z.unknown());
  } catch (error) {
    if (!/already in use/i.test(String(error))) throw error;
  } finally {
    // The pane's Hermes is to be the session's only writer. Should this fail, the service drops an idle one itself.
    await gateway.call('session.close', { session_id }, z.unknown()).catch(() => {});
  }
}

/** The id to resume. In any doubt as to whether the chat exists, this throws and creates nothing. */
export async function ensureBotChat(gateway: Pick<Gateway, 'call'>, profile: string): Promise<string> {
  const found = await find(gateway, profile);
  if (found) return found;
  // A profile that is still starting up lists no sessions, though it has some.
  const listed = (await listProfiles(gateway, true)).find(({ name }) => name === profile);
  if (!listed) throw new Error('Hermes no longer has that profile');
  if (!listed.canonical_session) await create(gateway, profile);
  const chat = await find(gateway, profile);
  if (!chat) throw new Error('Hermes has its Bot Chat, but did not list it');
  return chat;
}
