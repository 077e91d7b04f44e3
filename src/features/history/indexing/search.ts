import type { Hit } from '../../../protocol/conversation.ts';
import { Matcher, termsOf } from '../../../protocol/search.ts';
import type { Listed } from './catalog.ts';
import { type IndexDatabase, RECORDS_PER_LOG } from './database.ts';
import { entriesAt, holding, stretchesOf } from './pages.ts';
import { searchedText, understood } from './records.ts';

const EXCERPTS = 3;

export type Matches = Pick<Hit, 'matches' | 'excerpts'>;

function matchesByLog(database: IndexDatabase, expression: string): Map<number, number[]> {
  // One row of JSON crosses from SQLite several times faster than a row for each match.
  const sql = 'SELECT json_group_array(rowid) AS ids FROM words WHERE words MATCH ?';
  const byLog = new Map<number, number[]>();
  for (const id of JSON.parse(database.one<{ ids: string }>(sql, expression)?.ids ?? '[]') as number[]) {
    const log = Math.floor(id / RECORDS_PER_LOG);
    if (!byLog.get(log)?.push(id)) byLog.set(log, [id]);
  }
  return byLog;
}

/** The first `limit` of these conversations that have every term in their title, or in one entry. */
export function search(database: IndexDatabase, among: Listed[], query: string, limit: number) {
  const terms = termsOf(query);
  const hits: { conversation: Listed; found: Matches }[] = [];
  if (terms.length === 0) return { hits, more: false };
  // Words hold only letters and digits, so nothing in a query can be taken for syntax.
  const byLog = matchesByLog(
    database,
    terms.map(({ words, prefix }) => `"${words.join(' ')}"${prefix ? '*' : ''}`).join(' '),
  );
  const matcher = new Matcher(terms);
  for (const conversation of among) {
    const { log, title } = conversation;
    const stretches = byLog.has(log.number) ? stretchesOf(log) : [];
    const ids = byLog.get(log.number)?.filter((id) => holding(stretches, id) !== -1) ?? [];
    if (ids.length === 0 && !matcher.matches(title)) continue;
    if (hits.length === limit) return { hits, more: true };
    const entries = ids.length > 0 ? understood(() => entriesAt(database, log, ids.slice(-EXCERPTS)), []) : [];
    const excerpts = entries.map(({ position, messages }) => ({
      position,
      ...matcher.excerpt(searchedText(messages).normalize()),
    }));
    const inTitle = [{ position: null, ...matcher.excerpt(title) }];
    hits.push({ conversation, found: { matches: ids.length || 1, excerpts: ids.length > 0 ? excerpts : inTitle } });
  }
  return { hits, more: false };
}
