import { type Adapter, usualArguments } from '../adapter.ts';

export const codex: Adapter = {
  id: 'codex',
  name: 'Codex',
  command: 'codex',
  app: 'codex',
  markers: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_SANDBOX*', 'CODEX_CI', 'CODEX_MANAGED_*'],
  homeVariables: ['CODEX_HOME'],
  // Its shared background server would belong to the first pane that started it, and end when that pane is stopped.
  arguments: (request) =>
    usualArguments({ ...request, flags: ['--no-daemon', ...request.flags.filter((flag) => flag !== '--no-daemon')] }),
};
