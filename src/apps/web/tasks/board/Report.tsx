import { Coffee } from 'lucide-react';
import { useCallback, useState } from 'react';
import { checkWord, costOf, diffWord, duration } from '../../../../client/tasks.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import { useAppWindow } from '../../app/context.ts';
import type { HostSession } from '../../app/host-session.ts';
import { clockTime } from '../../ui/Age.tsx';
import { counted } from '../../ui/counted.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useResult } from '../../ui/result.ts';
import { showTask } from '../state.ts';
import { projectName, workspaceName } from '../words.ts';

const DAY_MS = 24 * 60 * 60_000;

/** More would be slow to draw, and no one would read them. */
const MOST_ROWS = 200;

/** What waits for the user comes first. */
const ORDER = ['failed', 'held', 'review', 'running', 'queued', 'done'];

async function reportOf(hostSessions: HostSession[], since: string) {
  const failures: string[] = [];
  const ofHost = (source: HostSession) =>
    source.client.api.tasks.report({ since }).then(
      (rows) => rows.map((row) => ({ ...row, source })),
      (error) => {
        failures.push(`${source.host ?? 'This host'} is left out. ${messageOf(error)}`);
        return [];
      },
    );
  const rows = (await Promise.all(hostSessions.map(ofHost))).flat();
  const rank = ({ status, removed }: (typeof rows)[number]) => (removed ? ORDER.length : ORDER.indexOf(status));
  return { failures, rows: rows.sort((one, other) => rank(one) - rank(other)) };
}

/** What happened while the user was away, or else in the last day, over all hosts. */
export function Report({ absentSince }: { absentSince: string | null }) {
  const hostSessions = useAppWindow(({ hostSessions }) => hostSessions);
  const [dayAgo] = useState(() => new Date(Date.now() - DAY_MS).toISOString());
  const since = absentSince ?? dayAgo;
  const { value } = useResult(useCallback(() => reportOf(hostSessions, since), [hostSessions, since]));
  if (!value) return <p className="changes-waiting unhurried">Asking…</p>;
  const { rows, failures } = value;
  const count = (word: string, test: (row: (typeof rows)[number]) => boolean) =>
    rows.some(test) ? [`${rows.filter(test).length} ${word}`] : [];
  const totals = [
    ...count('ready', ({ outcome }) => outcome === 'ready'),
    ...count('merged', ({ merged }) => merged !== null),
    ...count('failed', ({ status, removed }) => status === 'failed' && !removed),
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section className="report" aria-label="Report" tabIndex={0}>
      <h2>{absentSince ? `While you were away, since ${clockTime(since)}` : 'The last 24 hours'}</h2>
      <p data-tone="quiet">{[counted(rows.length, 'task'), ...totals].join(' · ')}</p>
      <Failure>{failures.join(' ')}</Failure>
      {rows.length === 0 ? (
        <EmptyState icon={Coffee} title="Nothing has happened">
          <p>No task has moved in that time.</p>
        </EmptyState>
      ) : (
        <table>
          <thead>
            <tr>
              {['Task', 'Outcome', 'Check', 'Diff', 'Waited', 'Cost'].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_ROWS).map((row) => (
              <tr key={row.source.key(row.id)}>
                <td>
                  <button type="button" disabled={row.removed} onClick={() => showTask(row.source, row.id)}>
                    <strong>{row.title}</strong>
                  </button>
                  <small>
                    {[workspaceName(projectName(row.project), row.source.host), row.agent].filter(Boolean).join(' · ')}
                  </small>
                </td>
                <td data-tone={row.status === 'failed' ? 'failure' : row.outcome === 'ready' ? 'success' : undefined}>
                  {row.outcome}
                </td>
                <td>{checkWord(row.check)}</td>
                <td>{diffWord(row.diff)}</td>
                <td>{duration(row.waitedSeconds)}</td>
                <td>{costOf(row)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {rows.length > MOST_ROWS && (
        <p data-tone="quiet">
          And {rows.length - MOST_ROWS} more. <code>paddock report</code> lists them all.
        </p>
      )}
    </section>
  );
}
