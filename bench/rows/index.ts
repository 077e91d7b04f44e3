import { browserEcho } from './browser-echo.ts';
import { browserFiles } from './browser-files.ts';
import { browserSwitch } from './browser-switch.ts';
import { browserTasks } from './browser-tasks.ts';
import { busyMemory } from './busy-memory.ts';
import { cluster } from './cluster.ts';
import { cpu } from './cpu.ts';
import { echoFlood } from './echo-flood.ts';
import { echoIdle } from './echo-idle.ts';
import { history } from './history.ts';
import { idle } from './idle.ts';
import { lists } from './lists.ts';
import { memory } from './memory.ts';
import { merge } from './merge.ts';
import { recovery } from './recovery.ts';
import { reports } from './reports.ts';
import { review } from './review.ts';
import type { Row } from './row.ts';
import { sandbox } from './sandbox.ts';
import { scale } from './scale.ts';
import { sleep } from './sleep.ts';
import { ssh } from './ssh.ts';
import { startup } from './startup.ts';
import { taskStart } from './task-start.ts';
import { throughput } from './throughput.ts';
import { tui } from './tui.ts';

export const ROWS: Row[] = [
  cpu,
  throughput,
  echoFlood,
  echoIdle,
  tui,
  ssh,
  memory,
  busyMemory,
  sleep,
  idle,
  startup,
  recovery,
  reports,
  sandbox,
  taskStart,
  merge,
  lists,
  history,
  browserEcho,
  browserSwitch,
  browserFiles,
  browserTasks,
  review,
  cluster,
  scale,
];
