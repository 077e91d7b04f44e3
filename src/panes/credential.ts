import { createHash, randomBytes } from 'node:crypto';
import type { PaneRecord } from './record.ts';

const hashOf = (credential: string) => createHash('sha256').update(credential).digest('hex');

/** Gives a pane a new credential, of which its record keeps only the hash. */
export function issueCredential(record: PaneRecord): string {
  const credential = `${record.id}.${randomBytes(24).toString('base64url')}`;
  record.credential = hashOf(credential);
  return credential;
}

export const isCredentialOf = (record: PaneRecord, credential: string): boolean =>
  record.exitCode === null && !record.stopping && !record.asleep && record.credential === hashOf(credential);
