import { useCallback } from 'react';
import { describeGrants, memoryOf } from '../../../client/groups.ts';
import { briefLabel } from '../../../client/names.ts';
import type { MemberReport } from '../../../protocol/contract/groups.ts';
import { describeEnforcement, describeWithheld, type Group } from '../../../protocol/group.ts';
import { useHostSession, usePane } from '../app/context.ts';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { Failure } from '../ui/Failure.tsx';
import { usePolled } from '../ui/polled.ts';

const INSPECT_MS = 2000;

/** A group's grants, and what each member reserves and uses. */
export function Budget({ group }: { group: Group }) {
  const { api } = useHostSession().client;
  // Any change to the group asks again at once.
  const inspect = useCallback(() => api.groups.inspect({ group: group.id }), [api, group]);
  const { value: report, error } = usePolled(inspect, INSPECT_MS);
  return (
    <>
      <Failure>{error}</Failure>
      {report && (
        <dl className="grants">
          {describeGrants(report).map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
          <div>
            <dt>Budget</dt>
            <dd data-tone={group.enforcement.memory ? undefined : 'attention'}>
              {describeEnforcement(group.enforcement)}
            </dd>
          </div>
        </dl>
      )}
      {group.withheld.length > 0 && <p data-tone="attention">{describeWithheld(group).replaceAll('`', '"')}</p>}
      {report && report.members.length > 0 && (
        <table className="members" aria-label="Members">
          <thead>
            <tr>
              <th>Member</th>
              <th>Role</th>
              <th>Reserved</th>
              <th>Memory</th>
              <th>CPU</th>
            </tr>
          </thead>
          <tbody>
            {report.members.map((member) => (
              <Member key={member.pane.id} member={member} limited={group.enforcement.memory} />
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

/** `limited` says that the group's limits are in force, so a member without one is worth a word. */
function Member({ member, limited }: { member: MemberReport; limited: boolean }) {
  const hostSession = useHostSession();
  const { role, reservedMb, enforced, memoryKills, load } = member;
  const pane = usePane(member.pane.id);
  if (!pane) return null;
  const running = pane.exitCode === null;
  return (
    <tr>
      <td>
        <button type="button" title={`Open ${briefLabel(pane)}`} onClick={() => hostSession.reveal(pane)}>
          <PaneLabel pane={pane} />
        </button>
      </td>
      <td>{role}</td>
      <td>
        {running ? `${reservedMb} MB` : '–'}
        {running && limited && !enforced && <p data-tone="attention">not enforced</p>}
      </td>
      <td>
        {load ? memoryOf(load) : '–'}
        {memoryKills > 0 && !pane.killedForMemory && <p data-tone="failure">{memoryKills} killed</p>}
      </td>
      <td>{load ? `${load.cpuPercent}%` : '–'}</td>
    </tr>
  );
}
