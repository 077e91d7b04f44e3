// Whole tasks, from the queue to the merge.

import { describe, onTestFinished } from 'vitest';
import { claude } from '../rig/agents/clis/claude.ts';
import { agentTest } from '../rig/agents/index.ts';
import { entryOf } from '../rig/agents/installation.ts';
import { dockerNeeds, startDocker } from '../rig/docker.ts';
import { testUnless } from '../rig/programs.ts';
import { createAgentTasks, wholeTask } from './tasks.ts';

const WHOLE = 'a task asks, outlives the server, is sent back, is taken over and is merged, in one conversation';

for (const agent of ['claude', 'codex'])
  agentTest(agent)(
    `${agent}: ${WHOLE}`,
    async () => wholeTask(agent, await createAgentTasks('bwrap', { remote: true })),
    180_000,
  );

describe('in Docker, as across a virtual machine', () =>
  (dockerNeeds.length > 0 ? testUnless(dockerNeeds) : agentTest('claude'))(
    WHOLE,
    async () => {
      const daemon = await startDocker();
      onTestFinished(() => daemon.stop());
      daemon.makeImage('paddock-sandbox', { '/bin/claude': entryOf(claude), '/bin/bash': '/bin/bash' });
      const world = await createAgentTasks('docker', { env: { ...daemon.env, PADDOCK_DOCKER_VM: '1' } });
      // Only what keys can answer is offered.
      await wholeTask('claude', world, { answers: ['allow', 'deny'] });
    },
    180_000,
  ));
