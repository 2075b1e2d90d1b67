import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Plan Ledger` : 'Plan Ledger';
  }, [title]);
}

/** What stands in for an answer that has not come. */
export function Pending({ problem }: { readonly problem: string | undefined }): VNode {
  return problem ? (
    <p role="alert" class="notice problem">
      {problem}
    </p>
  ) : (
    <p class="notice loading">Loading…</p>
  );
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
