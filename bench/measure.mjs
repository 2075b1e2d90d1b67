const ROUNDS = 7;

export function percentile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

const summaryOf = (values) => ({
  median: percentile(values, 0.5),
  low: Math.min(...values),
  high: Math.max(...values),
});

/**
 * Runs each contender once to warm up, then in rounds whose order rotates, so that a machine's drift hits all alike.
 * Gives each one's figures, a round at a time.
 */
export async function interleaved(contenders, rounds = ROUNDS) {
  const names = Object.keys(contenders);
  const figures = Object.fromEntries(names.map((name) => [name, []]));
  for (const name of names) await contenders[name]();
  for (let round = 0; round < rounds; round++) {
    for (const index of names.keys()) {
      const name = names[(index + round) % names.length];
      figures[name].push(await contenders[name]());
    }
  }
  return figures;
}

/** How often `callers` loops get through `work` in a second. */
export async function perSecond(work, { callers = 1, forMs = 1000 } = {}) {
  const startedMs = performance.now();
  let done = 0;
  const loop = async (_, caller) => {
    for (; performance.now() - startedMs < forMs; done++) await work(caller);
  };
  await Promise.all(Array.from({ length: callers }, loop));
  return (done * 1000) / (performance.now() - startedMs);
}

/** The milliseconds that each of `times` calls takes. */
export async function latencies(work, times) {
  const taken = [];
  for (let index = 0; index < times; index++) {
    const startedMs = performance.now();
    await work(index);
    taken.push(performance.now() - startedMs);
  }
  return taken;
}

const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export function spread(values, unit = '') {
  const { median, low, high } = summaryOf(values);
  return `${number(median)}${unit}${values.length > 1 ? ` (${number(low)}–${number(high)})` : ''}`;
}

/** A row of the report: a figure against its goal, `{ atLeast }` or `{ atMost }`, if it has one. */
export function figure(work, values, unit, goal, beside = '') {
  const { median } = summaryOf(values);
  if (!goal) return [work, beside, spread(values, unit), '', ''];
  const isMet = median >= (goal.atLeast ?? -Infinity) && median <= (goal.atMost ?? Infinity);
  const target = 'atLeast' in goal ? `≥ ${number(goal.atLeast)}` : `≤ ${number(goal.atMost)}`;
  return [work, beside, spread(values, unit), `${target}${unit}`, isMet ? 'met' : 'missed'];
}

/** The same for a ratio, which is taken within each round. */
export function ratio(work, ours, theirs, unit, goal) {
  const ratios = ours.map((value, round) => value / theirs[round]);
  return figure(work, ratios, '×', goal, `${spread(ours, unit)} against ${spread(theirs, unit)}`);
}
