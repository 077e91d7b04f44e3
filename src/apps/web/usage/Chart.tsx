import { type ChartedSeries, MOST_SERIES, roundUp } from './series.ts';

/** In pixels. Across, the chart is laid out in percent, so it fits any width without scaling its text. */
const HEIGHT = 180;

const LABELS = 4;

/** As a share of the chart. */
const WIDEST_BAR = 0.12;

/** What is drawn on each series' 6 × 6 tile, so that none needs a colour. */
const PATTERNS = [
  'M0 0h6v6H0z',
  'M0 0h2l4 4v2zM0 4l2 2H0z',
  'M2 2h2v2H2z',
  'M0 0h6v2H0z',
  'M0 0h3v3H0zM3 3h3v3H3z',
  '',
];

const fillOf = (index: number) => `url(#series-${Math.min(index, MOST_SERIES - 1)})`;

export const dayLabel = (day: string) =>
  new Date(day).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

export function Swatch({ index }: { index: number }) {
  return (
    <svg className="swatch" width="14" height="14" aria-hidden>
      <rect x="0.5" y="0.5" width="13" height="13" fill={fillOf(index)} />
    </svg>
  );
}

interface Props {
  label: string;
  days: string[];
  series: ChartedSeries[];
  format(value: number): string;
}

/** A stacked bar for each day. */
export function Chart({ label, days, series, format }: Props) {
  const stacked = (day: number, count: number) =>
    series.slice(0, count).reduce((sum, { values }) => sum + (values[day] ?? 0), 0);
  const top = roundUp(Math.max(...days.map((_, day) => stacked(day, series.length))));
  const y = (value: number) => HEIGHT * (1 - value / top);
  const x = (day: number) => `${(100 * day) / days.length}%`;
  const barWidth = Math.min(0.68, days.length * WIDEST_BAR);
  const labelEvery = Math.ceil(days.length / LABELS);

  return (
    <svg className="chart" height={HEIGHT} role="img" aria-label={label}>
      <defs>
        {PATTERNS.map((path, index) => (
          <pattern key={path} id={`series-${index}`} width="6" height="6" patternUnits="userSpaceOnUse">
            <path d="M0 0h6v6H0z" opacity="0.14" />
            <path d={path} />
          </pattern>
        ))}
      </defs>
      {[0, top / 2, top].map((value) => (
        <g key={value}>
          <line x2="100%" y1={y(value)} y2={y(value)} />
          <text x="-8" y={y(value) + 4} textAnchor="end">
            {format(value)}
          </text>
        </g>
      ))}
      {days.map((name, day) => (
        <g key={name}>
          {series.map(({ key = 'the rest', title, values }, index) => {
            const value = values[day] ?? 0;
            return (
              value > 0 && (
                <rect
                  key={key}
                  x={x(day + (1 - barWidth) / 2)}
                  width={x(barWidth)}
                  y={y(stacked(day, index + 1))}
                  height={HEIGHT - y(value)}
                  fill={fillOf(index)}
                >
                  <title>{`${dayLabel(name)}, ${title}: ${format(value)}`}</title>
                </rect>
              )
            );
          })}
          {(days.length - 1 - day) % labelEvery === 0 && (
            <text x={x(day + 0.5)} y={HEIGHT + 18} textAnchor="middle">
              {dayLabel(name)}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
