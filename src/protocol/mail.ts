/** Who wrote or is written to. The id is `user`, a worker's pane, or for a main agent its group. */
export interface Party {
  id: string;
  /** As it was when the message was sent. */
  name: string;
}

export const USER: Party = { id: 'user', name: 'user' };

/** Of each workspace, this many of the latest envelopes are published, and as many older ones that await the user. */
export const PUBLISHED_MAIL = 50;

/** All of a message but its body. */
export interface Envelope {
  id: number;
  workspace: string;
  from: Party;
  to: Party;
  /** The id of the message that began its thread. */
  thread: number;
  replyTo: number | null;
  bytes: number;
  sentAt: string;
  /** When its recipient said that it had arrived. That says nothing of the work that it asks for. */
  acknowledgedAt: string | null;
}

export const awaitsUser = ({ to, acknowledgedAt }: Envelope): boolean => to.id === USER.id && !acknowledgedAt;

export interface Mail extends Envelope {
  /** Untrusted text. */
  body: string;
}
