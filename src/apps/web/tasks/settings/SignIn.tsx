import { useState } from 'react';
import type { AgentInfo } from '../../../../protocol/contract/agents.ts';
import { useHostSession, useUi } from '../../app/context.ts';
import { useLongSubmit } from '../../review/dialogs/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';

/** `path` is of the project whose kind of sandbox the agent signs in from. */
export function SignIn({ path, close }: { path: string | undefined; close(): void }) {
  const hostSession = useHostSession();
  const { sandboxes } = hostSession.client.api;
  const agents = useUi(({ agents }) => agents);
  const [signedOut, setSignedOut] = useState<string>();
  const { busy, error, submit, isOpen } = useLongSubmit();
  const signIn = ({ id }: AgentInfo) =>
    submit(async () => {
      if (!path) throw new Error('Open a workspace first.');
      const pane = await sandboxes.login({ agent: id, path });
      if (!isOpen()) return;
      close();
      hostSession.reveal(pane);
    });
  const signOut = ({ id }: AgentInfo) => submit(() => sandboxes.logout({ agent: id }).then(() => setSignedOut(id)));
  return (
    <section aria-label="Sign-in for tasks">
      <h3>Sign-in for tasks</h3>
      <p>Your own sign-in is never copied. Sign in once for all tasks, or keep an API key in your login environment.</p>
      {agents?.length === 0 && <p>No agent was found on your PATH.</p>}
      {agents?.map((agent) => (
        <div key={agent.id} className="setting sign-in">
          <div>
            {agent.name} <small role="status">{signedOut === agent.id && 'Signed out'}</small>
          </div>
          <button
            type="button"
            className="button"
            aria-label={`Sign in to ${agent.name}`}
            aria-disabled={busy}
            onClick={signIn(agent)}
          >
            Sign in
          </button>
          <button
            type="button"
            className="button"
            aria-label={`Sign out of ${agent.name}`}
            aria-disabled={busy}
            onClick={signOut(agent)}
          >
            Sign out
          </button>
        </div>
      ))}
      <Failure>{error}</Failure>
    </section>
  );
}
