import type { Store } from '../../platform/store.ts';
import type { Envelope, Mail, Party } from '../../protocol/mail.ts';

const ENVELOPE = `id, workspace, sender, sender_name, recipient, recipient_name, coalesce(thread, id) AS thread,
  reply_to AS replyTo, bytes, sent_at AS sentAt, acknowledged_at AS acknowledgedAt`;

const SELECTED = 'workspace = :workspace AND id > :after AND (:thread IS NULL OR coalesce(thread, id) = :thread)';
const AMONG = 'IN (SELECT value FROM json_each(:among))';

type Row<T> = Omit<T, 'from' | 'to'> & Record<'sender' | 'sender_name' | 'recipient' | 'recipient_name', string>;

function fromRow<T extends Envelope>({ sender, sender_name, recipient, recipient_name, ...rest }: Row<T>): T {
  return {
    ...rest,
    from: { id: sender, name: sender_name },
    to: { id: recipient, name: recipient_name },
  } as unknown as T;
}

export interface Draft extends Pick<Mail, 'workspace' | 'body' | 'replyTo'> {
  from: Party;
  to: Party;
  thread: number | null;
  key: string | null;
}

export type MailStore = ReturnType<typeof openMailStore>;

/** Each of these is one statement, so a server that dies leaves it done or not done. */
export function openMailStore(store: Store) {
  const query = <T extends Envelope = Envelope>(sql: string) => {
    const rows = store.query<Row<T>>(sql);
    return (parameters: Parameters<typeof rows>[0]) => rows(parameters).map(fromRow<T>);
  };
  const insert =
    query(`INSERT INTO mail (workspace, sender, sender_name, recipient, recipient_name, thread, reply_to, key,
    bytes, sent_at, body) VALUES (:workspace, :from, :fromName, :to, :toName, :thread, :replyTo, :key, :bytes, :now, :body)
    RETURNING ${ENVELOPE}`);
  return {
    add: ({ from, to, ...draft }: Draft) =>
      insert({
        ...draft,
        from: from.id,
        fromName: from.name,
        to: to.id,
        toName: to.name,
        bytes: Buffer.byteLength(draft.body),
        now: new Date().toISOString(),
      })[0] as Envelope,
    get: query<Mail>(`SELECT ${ENVELOPE}, body FROM mail WHERE id = :id`),
    byKey: query<Mail>(
      `SELECT ${ENVELOPE}, body FROM mail WHERE workspace = :workspace AND sender = :from AND key = :key`,
    ),
    latest: query(`SELECT ${ENVELOPE} FROM mail WHERE workspace = :workspace ORDER BY id DESC LIMIT :limit`),
    list: query(`SELECT ${ENVELOPE} FROM mail INDEXED BY mail_order WHERE ${SELECTED}
      AND (:among IS NULL OR sender ${AMONG} OR recipient ${AMONG}) AND (NOT :unacknowledged OR acknowledged_at IS NULL)
      ORDER BY id LIMIT :limit`),
    waiting: query<Mail>(`SELECT ${ENVELOPE}, body FROM mail INDEXED BY mail_waiting WHERE ${SELECTED}
      AND recipient = :recipient AND acknowledged_at IS NULL ORDER BY id LIMIT :limit`),
    acknowledge: query(`UPDATE mail SET acknowledged_at = coalesce(acknowledged_at, :now) WHERE id ${AMONG}
      RETURNING ${ENVELOPE}`),
    // Only a group's id starts with a letter past f.
    handOver: query(`UPDATE mail SET recipient = :heir WHERE workspace = :workspace AND acknowledged_at IS NULL
      AND recipient GLOB 'g*' AND recipient != :heir AND sender ${AMONG} RETURNING ${ENVELOPE}`),
    size: store.query<{ count: number; bytes: number }>(
      'SELECT count(*) AS count, total(bytes) AS bytes FROM mail WHERE workspace = :workspace',
    ),
    clear: store.query<{ id: number }>(
      'DELETE FROM mail WHERE workspace = :workspace AND (:all OR acknowledged_at IS NOT NULL) RETURNING id',
    ),
  };
}
