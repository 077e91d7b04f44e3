import { useCallback } from 'react';
import { dollars, estimateOf, unpricedNote } from '../../../client/cost.ts';
import type { Tokens, Use } from '../../../protocol/contract/usage.ts';
import { sumBy, TOKEN_KINDS, totalOf } from '../../../protocol/tokens.ts';
import { useAgentName, useHostSession } from '../app/context.ts';
import { remembered, useSource } from '../app/store.ts';
import { compact, costOf, shortPath } from '../pane/facts.ts';
import { Failure } from '../ui/Failure.tsx';
import { usePolled } from '../ui/polled.ts';
import { useResult } from '../ui/result.ts';
import { Select } from '../ui/Select.tsx';
import { Chart, dayLabel, Swatch } from './Chart.tsx';
import { POLL_MS } from './Quotas.tsx';
import { charted, lastDays, seriesOf } from './series.ts';

const SPANS = { 1: 'Today', 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days' } as Record<string, string>;
const SPLITS = { agent: 'By agent', workspace: 'By workspace', task: 'By task' };
const SPLIT_HEADINGS = { agent: 'Agent', workspace: 'Workspace', task: 'Task' };
const MEASURE_TITLES = { tokens: 'Tokens', estimate: 'Estimated cost', cost: 'Reported cost' };
const MEASURES = {
  tokens: { of: totalOf, format: compact.format, text: (tokens: Tokens) => compact.format(totalOf(tokens)) },
  estimate: { of: ({ estimatedCostUsd }: Tokens) => estimatedCostUsd ?? 0, format: dollars, text: estimateOf },
  cost: { of: ({ costUsd }: Tokens) => costUsd ?? 0, format: dollars, text: costOf },
};

/** Why there is nothing to chart, if that is so. */
function whyNoChart(measure: keyof typeof MEASURES, { costUsd, estimatedCostUsd }: Tokens): string | null {
  if (measure === 'cost' && costUsd === null) return 'None of these agents reports its cost.';
  return measure === 'estimate' && estimatedCostUsd === null ? 'None of these models has a known price.' : null;
}

const KIND_TITLES = { input: 'Input', output: 'Output', cacheRead: 'Cache read', cacheWrite: 'Cache write' };

const preferences = remembered('paddock.usage', {
  span: '30',
  split: 'agent' as keyof typeof SPLITS,
  measure: 'tokens' as keyof typeof MEASURES,
});

/** What the index holds at once, and the whole when every log has been read. */
function useUses(days: number) {
  const { api } = useHostSession().client;
  const ask = useCallback(
    async (wait: 'known' | 'indexed') => {
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      return (await api.usage.tokens({ days, timeZone, wait })).uses;
    },
    [api, days],
  );
  const known = useResult(useCallback(() => ask('known'), [ask]));
  const { value, error } = usePolled(
    useCallback(() => ask('indexed'), [ask]),
    POLL_MS,
  );
  return { uses: value ?? known.value ?? [], complete: value !== undefined, error };
}

export function Spending() {
  const { span, split, measure } = useSource(preferences, (state) => state);
  const nameOf = useAgentName();
  const { uses, complete, error } = useUses(Number(span));
  const { of, format, text } = MEASURES[measure];
  const days = lastDays(Number(span));
  const taskTitles = new Map(uses.flatMap(({ task }) => (task ? [[task.id, task.title]] : [])));
  const titleOf = { agent: nameOf, workspace: shortPath, task: (id: string) => taskTitles.get(id) ?? 'No task' }[split];
  const keyOf = (use: Use) => (split === 'task' ? (use.task?.id ?? '') : (use[split] ?? 'Unknown'));
  const series = seriesOf(uses, days, keyOf, of).map((one) => ({ ...one, title: titleOf(one.key) }));
  const [all] = sumBy(
    series.map(({ total }) => total),
    () => '',
  ).values();
  const title = `${MEASURE_TITLES[measure]} each day, ${SPLITS[split].toLowerCase()}`;

  return (
    <section aria-label="Tokens and cost">
      <div className="usage-heading view-bar">
        <h2>Tokens and cost</h2>
        <Select
          label="Measure"
          options={MEASURE_TITLES}
          value={measure}
          onChange={(measure) => preferences.update({ measure })}
        />
        <Select label="Split" options={SPLITS} value={split} onChange={(split) => preferences.update({ split })} />
        <Select label="Period" options={SPANS} value={span} onChange={(span) => preferences.update({ span })} />
      </div>
      <Failure>{error}</Failure>
      {complete && !all && (
        <p data-tone="quiet">No agent has logged any use {span === '1' ? 'today' : 'in these days'}.</p>
      )}
      {all && (
        <>
          {whyNoChart(measure, all) ? (
            <p className="no-chart" data-tone="quiet">
              {whyNoChart(measure, all)}
            </p>
          ) : (
            <Chart
              label={`${title}. The figures are in the tables that follow.`}
              days={days}
              series={charted(series)}
              format={format}
            />
          )}
          <table className="figures" aria-label="Totals">
            <thead>
              <tr>
                <th scope="col">{SPLIT_HEADINGS[split]}</th>
                {TOKEN_KINDS.map((kind) => (
                  <th key={kind} scope="col" data-detail>
                    {KIND_TITLES[kind]}
                  </th>
                ))}
                <th scope="col">Tokens</th>
                <th scope="col">Reported</th>
                <th scope="col">Estimated</th>
              </tr>
            </thead>
            <tbody>
              {series.map(({ key, title, total }, index) => (
                <tr key={key}>
                  <th scope="row" title={split === 'task' ? title : key}>
                    <Swatch index={index} />
                    {title}
                  </th>
                  <Totals tokens={total} />
                </tr>
              ))}
            </tbody>
            {series.length > 1 && (
              <tfoot>
                <tr>
                  <th scope="row">Total</th>
                  <Totals tokens={all} />
                </tr>
              </tfoot>
            )}
          </table>
          <p className="caption">
            Reported cost is what the agents say themselves. Estimated cost is the tokens at list prices, whatever your
            plan charges. {unpricedNote(uses)}
          </p>
          <details>
            <summary>{title}</summary>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
            <div className="daily-figures" tabIndex={0}>
              <table className="figures" aria-label={title}>
                <thead>
                  <tr>
                    <th scope="col">Day</th>
                    {series.map(({ key, title }) => (
                      <th key={key} scope="col">
                        {title}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {days.map(
                    (day, index) =>
                      series.some(({ sums }) => sums[index]) && (
                        <tr key={day}>
                          <th scope="row">{dayLabel(day)}</th>
                          {series.map(({ key, sums }) => (
                            <td key={key}>{sums[index] ? (text(sums[index]) ?? '–') : format(0)}</td>
                          ))}
                        </tr>
                      ),
                  )}
                </tbody>
              </table>
            </div>
          </details>
        </>
      )}
    </section>
  );
}

function Totals({ tokens }: { tokens: Tokens }) {
  return (
    <>
      {TOKEN_KINDS.map((kind) => (
        <td key={kind} data-detail>
          {compact.format(tokens[kind])}
        </td>
      ))}
      <td>{compact.format(totalOf(tokens))}</td>
      <td>{costOf(tokens) ?? '–'}</td>
      <td>{estimateOf(tokens) ?? '–'}</td>
    </>
  );
}
