/** Resolves on SIGTERM or SIGINT. A second signal of the same kind finds no listener, and ends the process at once. */
export const askedToStop = (): Promise<unknown> =>
  new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
