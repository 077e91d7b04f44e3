import { Bot } from 'lucide-react';
import { type MouseEvent, useId } from 'react';
import { type Assistant, sortedAssistants } from '../../../protocol/assistant.ts';
import { useCurrentAssistant, useHost, useHostSession } from '../app/context.ts';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { StatusMark } from '../pane/PaneLabel.tsx';
import { markedStatus } from '../pane/status.ts';
import { openSettings } from '../settings/index.tsx';
import { initials } from '../sidebar/Compact.tsx';
import { CONNECTION } from './connection.ts';
import { openAssistant, useAssistantPane } from './state.ts';

type Form = 'sidebar' | 'rail' | 'tabs';

const ROW_CLASS = { sidebar: 'pane-row', rail: 'rail-workspace', tabs: 'workspace-row' };

/** One item of the list of workspaces. */
export function AssistantList({ form }: { form: Form }) {
  const assistants = sortedAssistants(useHost(({ state }) => state.assistants));
  const status = useHost(({ state }) => state.assistantService.hermes?.status) ?? 'connecting';
  const heading = useId();
  if (form !== 'sidebar' && assistants.length === 0) return null;
  return (
    <li className="assistants">
      <div className="assistants-heading">
        {form === 'rail' && <Bot />}
        <span id={heading} className={form === 'rail' ? 'unseen' : undefined}>
          Assistants
        </span>
        {form === 'sidebar' && status !== 'connected' && (
          <button
            data-changes
            type="button"
            data-tone={CONNECTION[status].tone}
            onClick={() => openSettings('assistants')}
          >
            {CONNECTION[status].label}
          </button>
        )}
      </div>
      <ul aria-labelledby={heading}>
        {assistants.map((assistant) => (
          <Row key={assistant.id} assistant={assistant} form={form} />
        ))}
      </ul>
      {assistants.length === 0 && status === 'connected' && <p>Hermes has no named profile yet.</p>}
    </li>
  );
}

function Row({ assistant: { id, title, description }, form }: { assistant: Assistant; form: Form }) {
  const hostSession = useHostSession();
  const current = useCurrentAssistant()?.id === id;
  const pane = useAssistantPane(id);
  const status = pane && markedStatus(pane);
  const label = [title, status?.label].filter(Boolean).join(': ');
  const mark = pane && status && <StatusMark pane={pane} />;
  return (
    <li>
      <button
        type="button"
        className={`row ${ROW_CLASS[form]}`}
        aria-current={current}
        title={[label, description].filter(Boolean).join('\n')}
        onClick={() => openAssistant(hostSession, id)}
        onContextMenu={(event: MouseEvent) => pane && openPaneMenu(event, hostSession, pane)}
      >
        {form === 'sidebar' ? (
          <span className="pane-label">
            {mark || <span className="pane-mark" />}
            <span className="assistant-title truncate">{title}</span>
            <span className="pane-status" data-tone={status?.tone}>
              {status?.label}
            </span>
          </span>
        ) : (
          <>
            {form === 'rail' && <span aria-hidden>{initials(title)}</span>}
            <span className={form === 'rail' ? 'unseen' : 'truncate'}>{title}</span>
            {mark}
            <span className="unseen">{status?.label}</span>
          </>
        )}
      </button>
    </li>
  );
}
