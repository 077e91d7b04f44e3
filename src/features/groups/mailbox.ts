import { EventEmitter, once } from 'node:events';
import type { Pane } from '../../panes/pane.ts';
import type { Selection, Sending } from '../../protocol/contract/mail.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Group } from '../../protocol/group.ts';
import { awaitsUser, type Envelope, type Mail, type Party, PUBLISHED_MAIL, USER } from '../../protocol/mail.ts';
import type { MailStore } from './mail-store.ts';
import { findAmong, isReservedName } from './names.ts';
import type { GroupRecords } from './records.ts';

const MOST = { count: 100_000, bytes: 256 * 2 ** 20 };

/** Whoever uses the mailbox. */
export interface Correspondent {
  /** Null for a user who has named none. */
  workspace: string | null;
  as: Party;
  /** All the ids under which it gets mail: a worker that became the main agent keeps its own. */
  ids: string[];
}

export const asUser = (workspace: string | null): Correspondent => ({ workspace, as: USER, ids: [USER.id] });

function workspaceOf({ workspace }: Correspondent): string {
  if (!workspace)
    throw new PaddockError('not-found', 'No workspace is open here. `paddock group start` starts a group.');
  return workspace;
}

const withoutBody = ({ body: _, ...envelope }: Mail): Envelope => envelope;

/** Durable messages between a group's members and the user. Nothing here touches a pane. */
export class Mailbox {
  readonly #arrivals = new EventEmitter().setMaxListeners(0);
  readonly #sizes = new Map<string, { count: number; bytes: number }>();
  /** By workspace, the group whose main agent has been given what its predecessors left. */
  readonly #heirs = new Map<string, string>();
  readonly #published = new Map<string, number[]>();

  constructor(
    private readonly records: GroupRecords,
    private readonly stored: MailStore,
    private readonly feed: Feed,
  ) {
    feed.subscribe(
      ({ collection, id, value }) => collection === 'workspaces' && !value && this.clear(asUser(id), true),
    );
    feed.subscribe(({ collection, id }) => collection === 'groups' && this.#handOver(records.in(id)));
  }

  start(): void {
    for (const workspace of Object.keys(this.feed.state.workspaces)) this.#publishLatest(workspace);
  }

  asMember(pane: Pane): Correspondent {
    const { records } = this;
    const { workspace, name } = pane.record;
    if (!workspace || !records.roleOf(pane))
      throw new PaddockError('refused', `${name} is in no group, and only a group's members and the user have mail.`);
    const as = this.#partyOf(pane);
    return { workspace, as, ids: [...new Set([as.id, pane.id])] };
  }

  send(sender: Correspondent, { to: address, body, replyTo, key }: Sending): Envelope {
    const { stored } = this;
    const answered = replyTo === undefined ? undefined : this.read(sender, replyTo);
    const workspace = answered?.workspace ?? workspaceOf(sender);
    const [earlier] = key === undefined ? [] : stored.byKey({ workspace, from: sender.as.id, key });
    const recipient = () => {
      if (address) return this.#resolve(workspace, address);
      if (!answered) throw new PaddockError('invalid', 'Name the recipient: main, user, or a worker.');
      return this.#stillThere(workspace, sender.ids.includes(answered.from.id) ? answered.to : answered.from);
    };
    if (earlier) {
      // Its recipient may have gone since, so the address is not looked up unless it differs.
      const sameAddress = !address || [earlier.to.id, earlier.to.name.toLowerCase()].includes(address.toLowerCase());
      if (
        earlier.body === body &&
        earlier.replyTo === (replyTo ?? null) &&
        (sameAddress || recipient().id === earlier.to.id)
      )
        return withoutBody(earlier);
      throw new PaddockError(
        'invalid',
        `The key "${key}" was used for another message, ${earlier.id}. Nothing was sent.`,
      );
    }

    const size = this.#sizes.get(workspace) ?? (stored.size({ workspace })[0] as typeof MOST);
    if (size.count >= MOST.count || size.bytes >= MOST.bytes)
      throw new PaddockError(
        'limit',
        'This mailbox has reached its limit of 100,000 messages or 256 MB. `paddock mail clear` makes room.',
      );
    const envelope = stored.add({
      workspace,
      from: sender.as,
      to: recipient(),
      body,
      replyTo: replyTo ?? null,
      thread: answered?.thread ?? null,
      key: key ?? null,
    });
    this.#sizes.set(workspace, { count: size.count + 1, bytes: size.bytes + envelope.bytes });
    this.#publish(envelope);
    this.#arrivals.emit(workspace);
    return envelope;
  }

  list(reader: Correspondent, { after, limit, thread, unacknowledged }: Selection & { unacknowledged: boolean }) {
    return this.stored.list({
      workspace: reader.workspace,
      after,
      limit,
      thread: thread ?? null,
      unacknowledged: Number(unacknowledged),
      among: reader.as === USER ? null : JSON.stringify(reader.ids),
    });
  }

  read({ as, ids }: Correspondent, id: number): Mail {
    const [mail] = this.stored.get({ id });
    if (mail && (as === USER || ids.includes(mail.from.id) || ids.includes(mail.to.id))) return mail;
    throw new PaddockError('not-found', `There is no message ${id}${as === USER ? '' : ' to or from you'}.`);
  }

  /** Gives none if the signal aborts first. */
  async wait(reader: Correspondent, { after, limit, thread }: Selection, signal: AbortSignal): Promise<Mail[]> {
    const workspace = workspaceOf(reader);
    for (;;) {
      const found = reader.ids.flatMap((recipient) =>
        this.stored.waiting({ workspace, recipient, after, limit, thread: thread ?? null }),
      );
      if (found.length > 0 || signal.aborted) return found.sort((a, b) => a.id - b.id).slice(0, limit);
      await once(this.#arrivals, workspace, { signal }).catch(() => {});
    }
  }

  acknowledge(reader: Correspondent, ids: number[]): Envelope[] {
    const { stored, feed } = this;
    for (const id of ids) {
      const { to } = this.read(reader, id);
      if (!reader.ids.includes(to.id))
        throw new PaddockError(
          'refused',
          `Message ${id} is for ${to.name}, and only its recipient can acknowledge it.`,
        );
    }
    const envelopes = stored.acknowledge({ among: JSON.stringify(ids), now: new Date().toISOString() });
    for (const envelope of envelopes)
      if (feed.state.mail[envelope.id]) feed.publish('mail', `${envelope.id}`, envelope);
    return envelopes;
  }

  clear(user: Correspondent, all: boolean): number {
    const workspace = workspaceOf(user);
    const deleted = this.stored.clear({ workspace, all: Number(all) }).length;
    this.#sizes.delete(workspace);
    for (const id of this.#published.get(workspace)?.splice(0) ?? []) this.feed.publish('mail', `${id}`, null);
    this.#publishLatest(workspace);
    return deleted;
  }

  /** Workers go on under a new main agent, so it gets those of their reports that the last one never acknowledged. */
  #handOver(group: Group | undefined): void {
    if (group?.main?.status !== 'running' || this.#heirs.get(group.workspace) === group.id) return;
    const { stored, feed } = this;
    const { id, workspace, workers } = group;
    this.#heirs.set(workspace, id);
    if (workers.length === 0) return;
    for (const envelope of stored.handOver({ workspace, heir: id, among: JSON.stringify(workers) }))
      if (feed.state.mail[envelope.id]) feed.publish('mail', `${envelope.id}`, envelope);
    this.#arrivals.emit(workspace);
  }

  /** A main agent goes by its group's id, so that it has its mail also when it is resumed in another pane. */
  #partyOf(pane: Pane): Party {
    const { workspace, name } = pane.record;
    const group = this.records.in(workspace);
    if (group?.main?.pane === pane.id) return { id: group.id, name: 'main' };
    // An earlier version let a worker have such a name.
    return { id: pane.id, name: isReservedName(name) ? pane.id : name };
  }

  #resolve(workspace: string, address: string): Party {
    const { records } = this;
    const wanted = address.toLowerCase();
    if (wanted === USER.id) return USER;
    const group = records.in(workspace);
    if (!group) throw new PaddockError('not-found', 'This workspace has no group. `paddock group start` starts one.');
    if (wanted === 'main' || wanted === group.id) return { id: group.id, name: 'main' };
    const members = records.membersOf(group);
    const pane = findAmong(members, address);
    if (pane) return this.#partyOf(pane);
    const names = new Set([USER.name, 'main', ...members.map((member) => this.#partyOf(member).name)]);
    throw new PaddockError('not-found', `The group has no member "${address}". Write to ${[...names].join(', ')}.`);
  }

  #stillThere(workspace: string, party: Party): Party {
    const group = this.records.in(workspace);
    if ([USER.id, group?.id, group?.main?.pane, ...(group?.workers ?? [])].includes(party.id)) return party;
    if (party.name === 'main' && group)
      throw new PaddockError(
        'not-found',
        'That main agent has been replaced. Nothing was sent. A new message to "main" reaches the present one.',
      );
    throw new PaddockError(
      'not-found',
      `${party.name} has left the group, and would never get this. Nothing was sent.`,
    );
  }

  #publishLatest(workspace: string): void {
    const { stored } = this;
    const limit = PUBLISHED_MAIL;
    const latest = stored.latest({ workspace, limit }).reverse();
    const older = stored
      .waiting({ workspace, recipient: USER.id, after: 0, limit, thread: null })
      .filter(({ id }) => id < (latest[0]?.id ?? 0));
    for (const envelope of [...older.map(withoutBody), ...latest]) this.#publish(envelope);
  }

  #publish(envelope: Envelope): void {
    const { feed } = this;
    const ids = [...(this.#published.get(envelope.workspace) ?? []), envelope.id];
    feed.publish('mail', `${envelope.id}`, envelope);
    const older = ids.splice(0, ids.length - PUBLISHED_MAIL);
    // Members' talk among themselves must not push a question for the user out of sight.
    const kept = older.filter((id) => awaitsUser(feed.state.mail[id] as Envelope)).slice(0, PUBLISHED_MAIL);
    for (const id of older) if (!kept.includes(id)) feed.publish('mail', `${id}`, null);
    this.#published.set(envelope.workspace, [...kept, ...ids]);
  }
}
