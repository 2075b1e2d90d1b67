const EVERY_MS = 1000;

/** Tells stderr of each new step at once, and then of its count about once a second. */
export function progressLines(): (step: string, events: number) => void {
  let last = { step: '', atMs: 0 };
  return (step, events) => {
    if (step === last.step && performance.now() - last.atMs < EVERY_MS) return;
    last = { step, atMs: performance.now() };
    process.stderr.write(`${step}: ${events.toLocaleString('en')} events\n`);
  };
}
