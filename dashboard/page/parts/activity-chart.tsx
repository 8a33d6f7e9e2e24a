import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  Tooltip,
} from "chart.js";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Answers } from "../../api.ts";
import type { Bar } from "../period.ts";
import { go } from "../route.ts";
import type { CallsLink } from "./panels.tsx";

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

interface Props {
  bars: Bar[];
  counts: Answers["activity"];
  link: CallsLink;
}

function callsIn({ since, until }: Bar, link: CallsLink): string {
  return link({
    calls: 1,
    period: undefined,
    since: new Date(since).toISOString(),
    until: new Date(until).toISOString(),
  });
}

function configurationOf({ bars, counts, link }: Props, canvas: HTMLCanvasElement): ChartConfiguration<"bar"> {
  // A canvas can't resolve `light-dark()`, so the style sheet hands the colours over in these properties.
  const {
    color,
    borderTopColor: grid,
    accentColor,
    outlineColor: failed,
    fontFamily: family,
  } = getComputedStyle(canvas);
  const ticks = { color, font: { family, size: 11 } };
  const shape = { borderRadius: 3, grouped: false, barPercentage: 0.92, maxBarThickness: 48 };
  return {
    type: "bar",
    data: {
      labels: bars.map((bar) => bar.label),
      datasets: [
        { ...shape, label: "Calls", data: counts.calls, backgroundColor: accentColor, order: 1 },
        { ...shape, label: "Failed", data: counts.failures, backgroundColor: failed, order: 0 },
      ],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      onClick(_, [element]) {
        const bar = element && bars[element.index];
        if (bar) setTimeout(() => go(callsIn(bar, link)));
      },
      plugins: { tooltip: { callbacks: { title: ([item]) => item && bars[item.dataIndex]?.title } } },
      scales: {
        x: {
          grid: { display: false },
          border: { color: grid },
          ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 36 },
        },
        y: { grid: { color: grid }, border: { display: false }, ticks: { ...ticks, precision: 0, maxTicksLimit: 5 } },
      },
    },
  };
}

export function ActivityChart(props: Props): VNode {
  const { bars, counts } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    let chart = new Chart(element, configurationOf(props, element));
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => {
      chart.destroy();
      chart = new Chart(element, configurationOf(props, element));
    };
    return () => {
      scheme.onchange = null;
      chart.destroy();
    };
  }, [counts]);
  return (
    <div class="chart">
      <canvas ref={canvas} aria-label="Calls over time">
        <ul>
          {bars.map(({ title }, at) => (
            <li key={title}>{`${title}: ${counts.calls[at]} calls, ${counts.failures[at]} failed`}</li>
          ))}
        </ul>
      </canvas>
    </div>
  );
}
