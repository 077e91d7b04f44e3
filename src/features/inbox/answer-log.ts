import type { AgentPane } from '../../agents/agents.ts';
import type { Table } from '../../platform/store.ts';
import type { Answer, AnswerRecord } from '../../protocol/inbox.ts';

const LOG_LENGTH = 2000;
const LOGGED_TEXT = 4000;

function withoutWords(answer: Answer): Answer {
  if (answer.type === 'text') return { ...answer, text: '' };
  return answer.type === 'deny' ? { type: 'deny' } : answer;
}

/** Who answered what. Of a private pane it keeps no text. */
export class AnswerLog {
  constructor(private readonly table: Table<AnswerRecord>) {}

  /** Newest first. */
  list(): AnswerRecord[] {
    return this.table.all().reverse();
  }

  find(request: string): AnswerRecord | undefined {
    return this.table.get(request);
  }

  add(
    { pane, tracker }: AgentPane,
    { request, answer, by }: Pick<AnswerRecord, 'request' | 'answer' | 'by'>,
  ): AnswerRecord {
    const secret = pane.record.private;
    const record: AnswerRecord = {
      at: new Date().toISOString(),
      request,
      pane: pane.id,
      paneName: pane.record.name,
      paneLabel: secret ? pane.record.name : pane.info.label,
      by,
      text: secret ? '' : (tracker.verdict?.message?.slice(0, LOGGED_TEXT) ?? ''),
      answer: secret ? withoutWords(answer) : answer,
      result: 'not confirmed',
    };
    this.table.putOrRetry(request, record);
    this.table.trim(LOG_LENGTH);
    return record;
  }

  confirm(record: AnswerRecord): void {
    this.table.putOrRetry(record.request, { ...record, result: 'confirmed' });
  }
}
