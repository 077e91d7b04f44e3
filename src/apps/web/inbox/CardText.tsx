import { Fragment } from 'react';
import { type InboxItem, isRequest } from '../../../protocol/inbox.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { Prose } from '../transcript/Prose.tsx';
import { argumentsIn } from './arguments.ts';

/** Whether its text is what a command printed, whose end says the most. */
const isOutput = ({ task }: InboxItem) => task?.topic === 'check' || task?.topic === 'setup';

/** A request's text is shown whole, and any other in part. */
export function CardText({ item, text }: { item: InboxItem; text: string }) {
  if (item.plan) return <Prose className="card-plan" text={spelledOut(text)} />;
  if (!text) return null;
  const toolArguments = item.kind === 'permission' && argumentsIn(text);
  if (toolArguments)
    return (
      <dl className="card-text" data-request>
        {toolArguments.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{spelledOut(name)}</dt>
            <dd>{spelledOut(value)}</dd>
          </Fragment>
        ))}
      </dl>
    );
  return (
    <pre className="card-text" data-request={isRequest(item)} data-output={isOutput(item)}>
      {spelledOut(text)}
    </pre>
  );
}
