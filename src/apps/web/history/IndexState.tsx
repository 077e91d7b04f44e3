import { TriangleAlert } from 'lucide-react';
import { useAgentName, useHost } from '../app/context.ts';
import './index-state.css';

/** What the index could not read, and how far it has come. */
export function IndexState() {
  const { progress = null, warnings = [] } = useHost(({ state }) => state.history.index) ?? {};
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
      {progress !== null && (
        <p className="index-state unhurried">
          <span>Reading logs, {Math.floor(progress * 100)}%</span>
          <progress value={progress} aria-label="Reading logs" />
        </p>
      )}
    </>
  );
}
