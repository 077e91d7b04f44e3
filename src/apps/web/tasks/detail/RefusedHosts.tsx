import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { visible } from '../../review/elements.tsx';

export function RefusedHosts({ task: { id, refused } }: { task: Task }) {
  const hostSession = useHostSession();
  const allow = (host: string) =>
    hostSession.attempt(async () => {
      await hostSession.client.api.tasks.allow({ task: id, host });
      hostSession.ui.update({ notice: `This project's tasks may now reach ${host}.` });
    });
  if (refused.length === 0) return null;
  return (
    <section className="refused-hosts" aria-label="Refused hosts">
      <h3 data-tone="attention">Refused hosts</h3>
      <ul>
        {refused.map((host) => (
          <li key={host}>
            <span>{visible(host)}</span>
            <button
              data-changes
              type="button"
              className="button"
              aria-label={`Allow ${visible(host)}`}
              onClick={() => allow(host)}
            >
              Allow
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
