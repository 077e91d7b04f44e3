import { useEffect, useRef } from 'react';
import { IndexState } from '../history/IndexState.tsx';
import { Quotas } from './Quotas.tsx';
import { Spending } from './Spending.tsx';
import './usage.css';

export function Usage() {
  const element = useRef<HTMLElement>(null);
  useEffect(() => element.current?.focus(), []);
  return (
    <div className="view">
      <section ref={element} className="usage" aria-label="Usage" tabIndex={-1}>
        <Quotas />
        <Spending />
      </section>
      <IndexState />
    </div>
  );
}
