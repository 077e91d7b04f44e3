import type { Hit } from '../../../protocol/conversation.ts';
import { Matcher, type Term, termsOf } from '../../../protocol/search.ts';
import type { Catalog } from './catalog.ts';
import type { Listed } from './conversations.ts';
import { type IndexDatabase, RECORDS_PER_LOG } from './database.ts';
import { entriesAt, holding, lineage, stretchesAlong } from './pages.ts';
import { searchedText, understood } from './records.ts';

const EXCERPTS = 3;

export type Matches = Pick<Hit, 'matches' | 'excerpts'>;

const logNumberOf = (id: number) => Math.floor(id / RECORDS_PER_LOG);

function matchesByLog(database: IndexDatabase, expression: string): Map<number, number[]> {
  // One row of JSON crosses from SQLite several times faster than a row for each match.
  const sql = 'SELECT json_group_array(rowid) AS ids FROM words WHERE words MATCH ?';
  const byLog = new Map<number, number[]>();
  for (const id of JSON.parse(database.one<{ ids: string }>(sql, expression)?.ids ?? '[]') as number[]) {
    const log = logNumberOf(id);
    if (!byLog.get(log)?.push(id)) byLog.set(log, [id]);
  }
  return byLog;
}

/** Words hold only letters and digits, so nothing in a query can be taken for syntax. */
const expressionOf = ({ words, prefix, inside }: Term) =>
  `${inside ? '' : 'text : '}"${words.join(' ')}"${prefix ? '*' : ''}`;

/** The first `limit` of these conversations that have every term in their title, or in one entry. */
export function search(database: IndexDatabase, catalog: Catalog, among: Listed[], query: string, limit: number) {
  const terms = termsOf(query);
  const hits: { conversation: Listed; found: Matches }[] = [];
  if (terms.length === 0) return { hits, more: false };
  const byLog = matchesByLog(database, terms.map(expressionOf).join(' AND '));
  const matcher = new Matcher(terms);
  for (const conversation of among) {
    const { log, title } = conversation;
    const logs = lineage(catalog, log).reverse();
    const stretches = logs.some(({ log }) => byLog.has(log.number)) ? stretchesAlong(database, logs.toReversed()) : [];
    const ids = logs.flatMap(({ log }) => byLog.get(log.number)?.filter((id) => holding(stretches, id) !== -1) ?? []);
    if (ids.length === 0 && !matcher.matches(title)) continue;
    if (hits.length === limit) return { hits, more: true };
    const entries = logs.flatMap(({ log }) => {
      const own = ids.slice(-EXCERPTS).filter((id) => logNumberOf(id) === log.number);
      return own.length > 0 ? understood(() => entriesAt(database, log, own), []) : [];
    });
    const excerpts = entries.map(({ position, messages }) => ({
      position,
      ...matcher.excerpt(searchedText(messages).normalize()),
    }));
    const inTitle = [{ position: null, ...matcher.excerpt(title) }];
    hits.push({ conversation, found: { matches: ids.length || 1, excerpts: ids.length > 0 ? excerpts : inTitle } });
  }
  return { hits, more: false };
}
