import { costOf } from '../../../../client/tasks.ts';
import type { CheckoutInfo } from '../../../../protocol/checkout.ts';
import type { Task } from '../../../../protocol/task.ts';
import { describeDiff } from '../../../../protocol/task.ts';
import { printableLines } from '../../../../protocol/text.ts';
import { useAgentName, useHost } from '../../app/context.ts';
import { Names } from '../../review/elements.tsx';
import { PanesOf, Standing } from '../../review/Standing.tsx';
import { Prose } from '../../transcript/Prose.tsx';
import { Age } from '../../ui/Age.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { PullRequestLink } from '../board/cards.tsx';
import { SandboxedPanes } from '../SandboxedPanes.tsx';
import { hasChanges, kindName, runnerOf, unenforcedLimits } from '../words.ts';
import { Commits } from './Commits.tsx';
import { RefusedHosts } from './RefusedHosts.tsx';
import { Reply } from './Reply.tsx';

interface PassageProps {
  title: string;
  text: string | null;
  kind?: 'plain' | 'markdown' | 'output';
}

function Passage({ title, text, kind = 'plain' }: PassageProps) {
  if (!text) return null;
  const shown = printableLines(text);
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {kind === 'markdown' ? <Prose text={shown} /> : <pre data-output={kind === 'output'}>{shown}</pre>}
    </section>
  );
}

export function Summary({ task, checkout }: { task: Task; checkout: CheckoutInfo | undefined }) {
  const { id, status, commits, uncommitted, error, branch, base } = task;
  const agentName = useAgentName();
  const panes = useHost(({ state }) => state.panes);
  const terminals = Object.values(panes).filter(({ sandbox }) => sandbox?.task === id && sandbox.role !== 'agent');
  const unenforced = unenforcedLimits(task.enforced);
  const facts = {
    [task.agent ? 'Agent' : 'Command']: runnerOf(task, agentName),
    Sandbox: kindName(task.sandbox),
    Project: task.project,
    Branch: branch,
    Base: base,
    ...(task.diff.files > 0 && { Changes: describeDiff(task.diff) }),
    ...(task.check.state !== 'none' && { Check: task.check.state }),
    ...(costOf(task) && { Cost: costOf(task) }),
    Id: id,
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section className="task-summary" aria-label="Summary" tabIndex={0}>
      {error && (
        <section>
          <h3>{status === 'failed' ? 'Why it failed' : 'What went wrong'}</h3>
          <Failure>{printableLines(error)}</Failure>
        </section>
      )}
      <Passage title="Waiting" text={task.waiting ?? null} />
      {status === 'review' && !hasChanges(task) && (
        <p>
          <strong>No change at all.</strong> It made no commit, and left nothing uncommitted.
        </p>
      )}
      {task.check.state === 'failed' && <Passage title="Its check failed" text={task.check.summary} kind="output" />}
      <Passage title="Not copied into its sandbox" text={task.setup.notCopied.join('\n')} />
      <Passage title="Last message" text={task.message} kind={task.agent ? 'markdown' : 'plain'} />
      <Reply task={task} />
      {commits > 0 && <Commits task={task} />}
      {uncommitted && (
        <div>
          <Names title="Uncommitted changes" names={uncommitted.files} total={uncommitted.count} />
          <small>
            They are not on the branch. They are kept in the task's files
            {uncommitted.ref && `, and ${uncommitted.ref} has a copy`}.
          </small>
        </div>
      )}
      {task.pullRequest && <PullRequestLink pullRequest={task.pullRequest} />}
      <RefusedHosts task={task} />
      {checkout && (
        <section aria-label="Checkout">
          <h3>Checkout</h3>
          <Standing checkout={checkout} />
          <PanesOf checkout={checkout} except={task.pane} />
        </section>
      )}
      <SandboxedPanes title="Terminals" panes={terminals} />
      {task.prompt !== task.title && <Passage title="Prompt" text={task.prompt} />}
      <dl>
        <dt>Status</dt>
        <dd>
          {status} <Age since={task.statusSince} />
        </dd>
        {Object.entries(facts).flatMap(([name, value]) => [
          <dt key={name}>{name}</dt>,
          <dd key={`${name}:`}>{value}</dd>,
        ])}
      </dl>
      {unenforced && <p data-tone="attention">{unenforced}</p>}
    </section>
  );
}
