/** How often each thing happened, by group and name. */
export class Tally {
  readonly groups: Record<string, Record<string, number>> = {};

  add(group: string, name: string, times = 1): void {
    const counts = (this.groups[group] ??= {});
    counts[name] = (counts[name] ?? 0) + times;
  }

  addAll({ groups }: Tally): void {
    for (const [group, counts] of Object.entries(groups)) {
      for (const [name, times] of Object.entries(counts)) this.add(group, name, times);
    }
  }
}
