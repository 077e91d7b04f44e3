import { TriangleAlert } from 'lucide-react';
import { notUnderstoodNote } from '../../../client/not-understood.ts';
import { useAgentName, useHost } from '../app/context.ts';
import './index-state.css';

/** What the index could not read, and how far it has come. */
export function IndexState() {
  const { progress = null, warnings = [], notUnderstood = [] } = useHost(({ state }) => state.history.index) ?? {};
  const nameOf = useAgentName();
  return (
    <>
      {warnings.map(({ agent, message }) => (
        <p key={agent} className="index-state" role="status">
          <TriangleAlert data-tone="attention" />
          <span>
            Some of {nameOf(agent)}'s conversations could not be read: {message}
          </span>
        </p>
      ))}
      {notUnderstood.map((counts) => (
        <p key={counts.agent} className="index-state" role="status">
          <TriangleAlert data-tone="attention" />
          <span>
            {nameOf(counts.agent)}: {notUnderstoodNote(counts)}
          </span>
        </p>
      ))}
      {progress !== null && (
        <p className="index-state unhurried">
          <span>Reading logs, {Math.floor(progress * 100)}%</span>
          <progress value={progress} aria-label="Reading logs" />
        </p>
      )}
    </>
  );
}
