import { StoreUnavailableError } from '#event-store';

/** Runs the work on each stream one piece at a time, so that callers in one process never race each other. */
export class StreamQueue {
  private readonly tails = new Map<string, Promise<unknown>>();

  run<Result>(stream: string, work: () => Promise<Result>): Promise<Result> {
    const result = this.tails.get(stream)?.then(work, (error: unknown) => afterFailure(error, work)) ?? work();
    const leave = (): void => {
      if (this.tails.get(stream) === result) this.tails.delete(stream);
    };
    this.tails.set(stream, result);
    result.then(leave, leave);
    return result;
  }
}

/** Those who queued behind an outage hear of it now, and do not each wait out a time-out of their own. */
function afterFailure<Result>(error: unknown, work: () => Promise<Result>): Promise<Result> {
  if (error instanceof StoreUnavailableError) throw new StoreUnavailableError(error.message, false, { cause: error });
  return work();
}
