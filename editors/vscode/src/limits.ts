// The words for usage limits, and for times that lie ahead.

import type { Agent, Limit } from "./protocol";
import { joined } from "./text";

/** A row shows a limit from this share on. */
const nearlyUsedPercent = 80;

const dayMs = 86_400_000;

/** A local time, with as much of its date as it takes to tell which day is meant. */
export function timeWords(at: string, now = Date.now()): string {
  const time = new Date(at);
  const isToday = time.toDateString() === new Date(now).toDateString();
  const isThisWeek = +time > now && +time < now + 6 * dayMs;
  const day = isThisWeek ? ({ weekday: "short" } as const) : ({ month: "short", day: "numeric" } as const);
  return joined(" ", !isToday && time.toLocaleDateString(undefined, day), time.toTimeString().slice(0, 5));
}

export function limitedWords({ failure, continuesAt }: Agent, now = Date.now()): string {
  const { resetsAt } = failure ?? {};
  const isOver = resetsAt && Date.parse(resetsAt) <= now;
  return joined(
    " · ",
    joined(isOver ? ", reset at " : " until ", "limited", resetsAt && timeWords(resetsAt, now)),
    continuesAt && `continues ${timeWords(continuesAt, now)}`,
  );
}

function useWords({ minutes, usedPercent }: Limit): string {
  const span =
    minutes && (minutes % 1440 === 0 ? `${minutes / 1440}d` : minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`);
  return `${span || "limit"} ${Math.round(usedPercent)}%`;
}

/** How much of each limit is used, as in "5h 82%, 7d 10%". */
export function limitUse({ limits = [] }: Agent, which: "all" | "nearly used", now = Date.now()): string {
  return limits
    .filter(({ resetsAt }) => !resetsAt || Date.parse(resetsAt) > now)
    .filter(({ usedPercent }) => which === "all" || usedPercent >= nearlyUsedPercent)
    .map(useWords)
    .join(", ");
}

/** When the words for an agent's limits next change by themselves. */
export function resetTimes({ failure, limits = [] }: Agent): number[] {
  return [failure, ...limits].flatMap((limit) => (limit?.resetsAt ? Date.parse(limit.resetsAt) : []));
}
