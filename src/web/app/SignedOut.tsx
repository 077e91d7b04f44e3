import { KeyRound } from 'lucide-react';
import { EmptyState } from '../ui/EmptyState.tsx';

export function SignedOut({ reason }: { reason: string | null }) {
  return (
    <main className="page">
      <EmptyState icon={KeyRound} title="Sign in from your terminal">
        <p>{reason} Run this in a project, and open the link that it gives.</p>
        <code className="command">paddock web</code>
      </EmptyState>
    </main>
  );
}
