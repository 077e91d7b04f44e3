import { CheckCheck, Undo2, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { checkoutAt } from '../../../../client/checkouts.ts';
import { reviewKey, type Scope } from '../../../../protocol/checkout.ts';
import { listed } from '../../../../protocol/text.ts';
import { useDevice, useHost, useHostSession, useOnline } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { isField } from '../../commands/shortcuts.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { useOneClick } from '../../ui/repeated-click.ts';
import { reviewing } from '../state.ts';
import { Composer } from './Composer.tsx';
import { draftFor } from './draft.ts';
import { FileList } from './FileList.tsx';
import { FilePane } from './FilePane.tsx';
import type { ReviewSubject } from './file-diff.ts';
import { Reading } from './reading.ts';
import { Toolbar } from './Toolbar.tsx';
import './changes.css';

interface Props {
  subject: ReviewSubject;
  /** No staging, discarding or last look, nor their scopes. Comments and viewed marks still work. */
  readOnly: boolean;
  /** The changes are read again whenever this changes. */
  revision: number | undefined;
  /** The scope that it opens in. Until there is a revision, that may be a guess from old facts. */
  scope: Scope;
  /** The name of what the scope `base` compares with. */
  base: string | null;
  /** The list goes above a unified diff, as it does on a phone. */
  narrow?: boolean;
}

const NOTHING: Record<Scope, string> = {
  uncommitted: 'Everything is committed.',
  staged: 'Nothing is staged.',
  unstaged: 'Nothing is left to stage.',
  base: 'Nothing differs from the base.',
  since: 'Nothing has changed since you last looked.',
};

/** A checkout's changed files, the diff of one of them, and the comments on them. */
export const Changes = (props: Props) => <ChangesAt key={JSON.stringify([props.subject, props.readOnly])} {...props} />;

/** Keys that change something do so once, however long they are held. */
function commandFor(reading: Reading, { key, repeat }: KeyboardEvent): (() => void) | undefined {
  const { file, scope, comments } = reading.getSnapshot();
  if (key === 'n' || key === 'p') return () => reading.step(key === 'n' ? 1 : -1);
  if (repeat) return undefined;
  if (key === '?') return () => reading.update({ dialog: 'keys' });
  if (key === 'r' && comments.length > 0 && !reading.hostSession.observing)
    return () => reading.update({ dialog: 'comments' });
  if (key === 'z') return () => reading.undoDiscard();
  if (!file) return undefined;
  if (key === 'v' && !reading.hostSession.observing) return () => reading.toggleViewed();
  if (key === 'w') return () => reading.toggleWhole();
  if (!reading.canChange) return undefined;
  if (key === 'S') return () => reading.stage(scope === 'staged' || file.staged === 'all' ? 'unstage' : 'stage', file);
  return key === 'X' && scope !== 'staged' ? () => reading.discard(file) : undefined;
}

function ChangesAt({ subject, readOnly, revision, base, ...props }: Props) {
  const hostSession = useHostSession();
  const [reading] = useState(() => new Reading(hostSession, subject, readOnly || hostSession.observing, props.scope));
  const [draft] = useState(() => draftFor(hostSession.client, subject));
  const { changes, file, scope, discarded, error } = useSource(reading, (state) => state);
  const narrow = useDevice(({ phone }) => phone) || props.narrow === true;
  const split = useSource(reviewing, ({ split }) => split) && !narrow;
  const online = useOnline();
  const oneClick = useOneClick();
  const commentsRevision = useHost(({ state }) => {
    const path = checkoutAt(state, subject.checkout)?.path ?? subject.checkout;
    return state.comments[reviewKey(subject.task ? { task: subject.task } : { path })]?.revision;
  });
  const body = useRef<HTMLDivElement>(null);
  const focusDiff = () => (body.current?.querySelector<HTMLElement>('.diff-rows') ?? body.current)?.focus();

  const guess = useRef<Scope | null>(props.scope);
  useEffect(() => {
    if (revision === undefined) return;
    if (scope === guess.current && scope !== props.scope) reading.setScope(props.scope);
    guess.current = null;
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to read again.
  useEffect(() => void (online && reading.refresh()), [reading, revision, online]);
  useEffect(() => void (commentsRevision && reading.refreshComments()), [reading, commentsRevision]);
  // Nobody is left to tell, and a look that was not marked only shows more the next time.
  useEffect(() => () => void reading.markLooked().catch(() => {}), [reading]);
  // What had the focus often leaves the page: a hunk's button, or the diff before. The keys must go on working.
  const holdsKeys = useRef(!props.narrow);
  useLayoutEffect(() => {
    const { activeElement } = document;
    if (holdsKeys.current && (activeElement === document.body || activeElement === body.current)) focusDiff();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it takes the keys once, as it opens.
  useLayoutEffect(() => void (holdsKeys.current && focusDiff()), []);

  const onKeyDown = (event: KeyboardEvent) => {
    const { ctrlKey, metaKey, altKey, target } = event;
    if (ctrlKey || metaKey || altKey || isField(target) || (target as Element).closest('dialog')) return;
    const command = commandFor(reading, event);
    if (command) event.preventDefault();
    command?.();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its keys repeat the buttons in it.
    <div
      className="changes"
      data-narrow={narrow}
      onKeyDown={onKeyDown}
      onClickCapture={oneClick}
      onFocus={() => (holdsKeys.current = true)}
      onBlur={({ relatedTarget }) => (holdsKeys.current &&= !relatedTarget)}
    >
      <Toolbar reading={reading} draft={draft} base={base} narrow={narrow} />
      <Failure>{error}</Failure>
      <div ref={body} className="changes-body" tabIndex={-1}>
        {changes && file && <FileList reading={reading} files={changes.files} file={file} onEnter={focusDiff} />}
        {changes && file && <FilePane reading={reading} draft={draft} file={file} split={split} />}
        {changes && !file && (
          <EmptyState icon={CheckCheck} title="No changes">
            <p>{NOTHING[scope]}</p>
          </EmptyState>
        )}
        {!changes && !error && <p className="changes-waiting unhurried">Asking git…</p>}
        {discarded && (
          <div className="chip changes-undo" role="status">
            <span>Discarded changes in {listed(discarded.files, 2)}.</span>
            <button type="button" className="button" onClick={() => reading.undoDiscard()}>
              <Undo2 />
              Undo
            </button>
            <IconButton icon={X} label="Dismiss" onClick={() => reading.update({ discarded: null })} />
          </div>
        )}
      </div>
      {!hostSession.observing && <Composer reading={reading} draft={draft} onDone={focusDiff} />}
    </div>
  );
}
