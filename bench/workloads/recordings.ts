import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { CHECKOUT } from '../checkout.ts';

export const RECORDED_AGENTS = ['claude', 'codex', 'codex-inline'];

/** The recording, whole, over and over up to at least `bytes`. */
export function replay(agent: string, bytes: number): Buffer {
  const once = gunzipSync(readFileSync(join(CHECKOUT, 'tests', 'fixtures', 'recordings', `${agent}.raw.gz`)));
  return Buffer.concat(Array(Math.ceil(bytes / once.length)).fill(once));
}
