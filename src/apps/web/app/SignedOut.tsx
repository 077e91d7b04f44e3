import { KeyRound } from 'lucide-react';
import { EmptyState } from '../ui/EmptyState.tsx';
import { IS_PAIRED } from './device.ts';

export function SignedOut({ reason }: { reason: string | null }) {
  return (
    <main className="page">
      <EmptyState icon={KeyRound} title={IS_PAIRED ? 'Pair this device' : 'Sign in from your terminal'}>
        <p>
          {reason}{' '}
          {IS_PAIRED
            ? 'Run this on the machine that serves Paddock, and scan the code that it shows.'
            : 'Run this in a project, and open the link that it gives.'}
        </p>
        <code className="command">{IS_PAIRED ? 'paddock pair' : 'paddock web'}</code>
      </EmptyState>
    </main>
  );
}
