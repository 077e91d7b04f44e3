import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { VERBATIM } from '../dialogs/form-controls.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Failure } from '../ui/Failure.tsx';
import { useSubmit } from '../ui/submit.ts';
import { redeem } from './credential.ts';
import { IS_PAIRED } from './device.ts';

/** A link's token, or else the text as a short code. */
function tokenIn(typed: string): string {
  const token = /[#&]token=([\w-]+)/.exec(typed)?.[1] ?? typed.replace(/\s/g, '');
  if (!/^[\w-]+$/.test(token)) throw new Error('That is neither a link from Paddock nor a code.');
  return token;
}

export function SignedOut({ reason }: { reason: string | null }) {
  const [typed, setTyped] = useState('');
  const { busy, error, submit } = useSubmit();
  const signIn = submit(async () => {
    const refusal = await redeem(tokenIn(typed));
    if (refusal) throw new Error(refusal);
    location.reload();
  });
  return (
    <main className="page">
      <EmptyState icon={KeyRound} title={IS_PAIRED ? 'Pair this device' : 'Sign in from your terminal'}>
        <p>
          {reason}{' '}
          {IS_PAIRED
            ? 'Run this on the machine that serves Paddock. Scan what it shows, or enter its code here.'
            : 'Run this in a project, and open the link that it gives.'}
        </p>
        <code className="command">{IS_PAIRED ? 'paddock pair' : 'paddock web'}</code>
        {/* An app on an iPhone's Home Screen has its own storage, and no link opens in it. */}
        <form className="sign-in" onSubmit={signIn}>
          <input
            className="text-box"
            aria-label={IS_PAIRED ? 'Code or link' : 'Link'}
            placeholder={IS_PAIRED ? 'A code or a link' : 'Or paste the link'}
            required
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            {...VERBATIM}
          />
          <button type="submit" className="button primary" aria-disabled={busy}>
            {IS_PAIRED ? 'Pair' : 'Sign in'}
          </button>
        </form>
        <Failure>{error}</Failure>
      </EmptyState>
    </main>
  );
}
