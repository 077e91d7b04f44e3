import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onTestFinished } from 'vitest';
import { Index } from '../../src/features/history/indexing/index.ts';

function literal(value) {
  if (typeof value === 'number') return value;
  return `CAST(x'${Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString('hex')}' AS TEXT)`;
}

/** The real index, in this thread, over a scratch HOME. In `variables`, `~` stands for that. */
export function startIndex(adapters, variables = {}) {
  const root = mkdtempSync(join(tmpdir(), 'paddock-index-'));
  const HOME = join(root, 'home');
  mkdirSync(HOME);
  const fail = (error) => {
    throw error;
  };
  const index = new Index({ index: join(root, 'index'), pins: join(root, 'pins') }, () => {}, fail);
  const databases = [];
  onTestFinished(async () => {
    await index.rest();
    for (const database of databases) if (database.isOpen) database.close();
    rmSync(root, { recursive: true });
  });
  const named = Object.entries(variables).map(([name, value]) => [name, `${value}`.replace(/^~/, HOME)]);
  const env = { HOME, ...Object.fromEntries(named) };
  const homes = [adapters].flat().map((adapter) => ({ agent: adapter, adapter, env }));
  const prepared = (name) => {
    mkdirSync(dirname(join(HOME, name)), { recursive: true });
    return join(HOME, name);
  };
  const scope = { homes, wait: 'indexed', folders: null } as const;

  return {
    index,
    homes,
    HOME,
    /** Adds records to a file, one to a line. */
    append: (name, ...records) =>
      writeFileSync(prepared(name), records.map((record) => `${JSON.stringify(record)}\n`).join(''), { flag: 'a' }),

    write: (name, content) => writeFileSync(prepared(name), content),

    /** In WAL mode, as agents keep theirs. */
    database(name, schema) {
      const database = new DatabaseSync(prepared(name));
      databases.push(database);
      database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${schema}`);
      // With a prepared statement, closing it would wait for the collector.
      const insert = (table, row) =>
        database.exec(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.values(row).map(literal)})`);
      return Object.assign(database, { insert });
    },

    list: async () => (await index.list(scope)).rows,
    warnings: async () => (await index.list(scope)).status.warnings,
    notUnderstood: async () => (await index.list(scope)).status.notUnderstood,
    found: async (query) => (await index.search({ ...scope, query, limit: 100 })).rows.map(({ row }) => row.id),
    spent: async () => (await index.spending({ ...scope, since: 0, timeZone: 'UTC' })).spent,

    async messages(conversation) {
      let page = await index.page({ conversation, homes, where: 'start' });
      const entries = page.entries;
      while (page.hasLater) {
        page = await index.page({ conversation, homes, where: { from: entries.pop().position } });
        entries.push(...page.entries);
      }
      return entries.flatMap(({ messages }) => messages);
    },

    /** The name, time and hash of everything under HOME. */
    fingerprint: () =>
      readdirSync(HOME, { recursive: true, encoding: 'utf8' }).map((name) => {
        const stats = statSync(join(HOME, name));
        const content = stats.isFile() ? readFileSync(join(HOME, name)) : '';
        return `${name} ${stats.mtimeMs} ${createHash('sha256').update(content).digest('hex')}`;
      }),
  };
}
