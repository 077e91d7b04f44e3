import {
  AtSign,
  Bot,
  Box,
  CircleDollarSign,
  Cpu,
  Diff,
  Folder,
  Gauge,
  GitBranch,
  ListChecks,
  type LucideIcon,
  MemoryStick,
  Server,
  Shield,
  SquareTerminal,
  Unplug,
  Wrench,
} from 'lucide-react';
import { useEffect } from 'react';
import { memoryOf } from '../../../client/groups.ts';
import { handleOf } from '../../../client/names.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import { NO_FACTS, type Pane } from '../../../protocol/pane.ts';
import { useDevice, useHostSession, useOnline, useUi } from '../app/context.ts';
import { ignoreShown } from '../app/failures.ts';
import { useSource } from '../app/store.ts';
import { useLoad } from '../groups/loads.ts';
import { openReview } from '../review/state.ts';
import { kindName } from '../tasks/words.ts';
import { contextOf, costOf, shortPath } from './facts.ts';
import type { PaneSession } from './session.ts';
import { isAgent, programName } from './status.ts';

/** Each poll runs git. The first waits a little, so that passing through a pane costs nothing. */
const POLL_MS = { first: 200, later: 4000 };

type Fact = [label: string, icon: LucideIcon, value: string | null | undefined, whole?: string];

function useWhereabouts({ id, state, sandbox, plainHost }: Pane, session: PaneSession) {
  const { client } = useHostSession();
  const visible = useDevice(({ visible }) => visible);
  const online = useOnline();
  // The host's git never runs in a task's files.
  const asking = visible && online && !sandbox && !plainHost;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of state is a reason to ask again.
  useEffect(() => {
    if (!asking) return;
    let watching = true;
    const poll = async () => {
      await client.api.panes
        .whereabouts({ pane: id })
        .then((whereabouts) => session.state.update({ whereabouts }), ignoreShown);
      if (watching) timer = setTimeout(poll, POLL_MS.later);
    };
    let timer = setTimeout(poll, POLL_MS.first);
    return () => {
      watching = false;
      clearTimeout(timer);
    };
  }, [client, session, id, state, asking]);
  return useSource(session.state, ({ whereabouts }) => whereabouts);
}

export function Footer({ pane, session }: { pane: Pane; session: PaneSession }) {
  const hostSession = useHostSession();
  const agents = useUi(({ agents }) => agents);
  const { cwd = pane.cwd, git, program } = useWhereabouts(pane, session) ?? {};
  const facts = pane.facts ?? NO_FACTS;
  const branch: Fact = ['Branch', GitBranch, git?.branch ?? pane.task?.branch];
  const shown: Fact[] = isAgent(pane)
    ? [
        ['Agent', Bot, programName(pane, agents)],
        ['Model', Cpu, facts.model],
        ['Context used', Gauge, contextOf(facts)],
        ['Cost', CircleDollarSign, costOf(facts)],
        branch,
        ['Changed lines', Diff, git && `+${git.added} −${git.removed}`],
        ['Current tool', Wrench, facts.tool],
        ['Plan', ListChecks, facts.plan && `${facts.plan.done}/${facts.plan.total}`],
        ['Mode', Shield, facts.mode],
      ]
    : pane.sandbox
      ? [['Sandbox', Box, kindName(pane.sandbox.kind)], branch]
      : [['Directory', Folder, shortPath(cwd), cwd], branch, ['Program', SquareTerminal, program]];
  if (facts.background?.length) shown.push(['Still running', SquareTerminal, facts.background.join(', ')]);
  const load = useLoad(pane);
  // What else is known of such a pane is of its ssh.
  if (pane.plainHost)
    shown.splice(0, shown.length, ['Host', Server, pane.plainHost], ['Lifetime', Unplug, ENDS_WITH_CONNECTION]);
  else if (load) shown.push(['Memory and CPU', MemoryStick, `${memoryOf(load)} · ${load.cpuPercent}%`]);

  if (handleOf(pane)) shown.push(['Name in commands', AtSign, pane.name]);

  const review = () => {
    hostSession.ui.update({ workspace: pane.workspace, assistant: null });
    openReview(hostSession, cwd);
  };
  // A popped-out window has only its pane.
  const leadsToReview = (label: string) =>
    git && pane.workspace && !hostSession.popout && ['Branch', 'Changed lines'].includes(label);

  return (
    <dl className="pane-footer">
      {shown.map(([label, Icon, value, whole]) => (
        <div
          key={label}
          title={`${label}: ${whole ?? value ?? 'unknown'}`}
          data-fact={label}
          data-known={Boolean(value)}
          data-long={(value?.length ?? 0) > 7}
        >
          <dt>
            <Icon />
            <span className="unseen">{label}</span>
          </dt>
          <dd className="truncate">
            {leadsToReview(label) ? (
              <button
                type="button"
                className="truncate"
                aria-label={`${value}: review the changes`}
                title="Review the changes"
                onClick={review}
              >
                {value}
              </button>
            ) : (
              (value ?? '–')
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
