import type { Client } from '../../../../client/client.ts';
import type { Comment } from '../../../../protocol/checkout.ts';
import { keyOn } from '../../app/keys.ts';
import { remembered, type Store } from '../../app/store.ts';
import type { ReviewSubject } from './file-diff.ts';
import type { Spot } from './lines.ts';

/** The comment that is being written. Its text is apart, so that typing does not redraw the diff. */
export type Draft = Store<{ on: Omit<Comment, 'text'> | null; text: string }>;

export const NO_DRAFT = { on: null, text: '' };

/** It outlasts a change of the diff, leaving the review, and a reload. */
export const draftFor = (client: Client, subject: ReviewSubject): Draft =>
  remembered(`paddock.comment ${keyOn(client, JSON.stringify(subject))}`, NO_DRAFT) as Draft;

/** Starts a comment, or moves the one that is being written. */
export function commentOn(draft: Draft, path: string, spot: Spot): void {
  const id = draft.getSnapshot().on?.id ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
  draft.update({ on: { id, path, ...spot } });
}

export const editComment = (draft: Draft, { text, ...on }: Comment): void => draft.update({ on, text });
