import { basename } from 'node:path';
import { ADAPTERS } from '../adapters.ts';
import { parseStatus, type StatusReport } from '../signals/program-status.ts';
import type { Tracker } from '../tracker.ts';
import type { JobWatch } from './job.ts';

/** What has come of the current read of output. */
interface CurrentRead {
  gathered: boolean;
  /** Whether its last report ended a turn, and whether such an ending has been published. */
  ended: boolean;
  toldEnding: boolean;
}

/** Follows program status reports. All those of one read count, and are stored and published together. */
export class InBandReports {
  #read: CurrentRead | undefined;

  constructor(
    private readonly tracker: Tracker,
    private readonly job: JobWatch,
    /** Takes in hooks and the log. */
    private readonly gather: () => void,
  ) {
    const { pane } = tracker;
    pane.on('status', (body) => {
      const report = parseStatus(body);
      if (report && pane.hasProcesses) this.#take(report);
    });
    pane.on('reported', () => this.#commit());
    // The job can end in the same read, and how it ended is judged by its last state.
    pane.prependListener('job-ended', () => this.#commit());
  }

  #take(sent: StatusReport): void {
    const { tracker } = this;
    this.#read ??= { gathered: false, ended: false, toldEnding: false };
    const read = this.#read;
    // Whoever waits for a turn must hear how it ended, though the next one has begun.
    if (read.ended && !read.toldEnding) {
      read.toldEnding = true;
      tracker.commit({ passing: true });
    }
    const ignored = this.#admit(sent);
    if (ignored) {
      tracker.note('in-band', `status ${sent.state}`, ignored);
      return;
    }
    const report = tracker.adapter?.fromStatus?.(sent) ?? sent;
    // Hooks and the log hold the details of a request or an ending, so they go first.
    if (report.state !== 'working' && !read.gathered) {
      read.gathered = true;
      this.gather();
    }
    tracker.apply({ type: 'status', report, source: 'in-band', at: Date.now() });
    read.ended = report.id === '' && report.state !== 'working' && report.state !== 'blocked';
  }

  /** Takes the sender for the pane's agent, if that has none. Gives why its report does not count, or null. */
  #admit({ app, state }: StatusReport): string | null {
    const { tracker } = this;
    const { record, pty } = tracker.pane;
    this.job.checkSpeaker();
    const sender = ADAPTERS.find((adapter) => adapter.app === app);
    if (tracker.tracked.agent === null && state !== 'clear') {
      const [path] = record.command;
      const program = record.job === 'command' && path ? basename(path) : 'program';
      this.job.start(sender?.id ?? app ?? program, sender, { anchored: false, group: pty?.foreground ?? 0 });
    }
    if (tracker.tracked.anchored && sender && tracker.adapter && sender !== tracker.adapter) return "a nested agent's";
    return tracker.unheard ? 'status reporting is off' : null;
  }

  #commit(): void {
    if (!this.#read) return;
    this.#read = undefined;
    this.tracker.commit();
  }
}
