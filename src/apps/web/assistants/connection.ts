import type { AssistantService } from '../../../protocol/assistant.ts';

export const CONNECTION: Record<AssistantService['status'], { label: string; tone: string }> = {
  'not-installed': { label: 'Not installed', tone: 'quiet' },
  connecting: { label: 'Connecting…', tone: 'quiet' },
  starting: { label: 'Starting…', tone: 'quiet' },
  connected: { label: 'Connected', tone: 'success' },
  unreachable: { label: 'Not connected', tone: 'attention' },
};
