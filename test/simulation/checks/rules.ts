import { isDeepStrictEqual } from 'node:util';
import type { Plan } from '#plan';
import { brokenByCall, brokenRules } from '../../support/plan-checker.js';
import type { Commit } from '../history.js';

/** The rules hold at every revision, and a conversation never has two active plans. */
export function checkRules(commits: readonly Commit[]): string[] {
  const plans = new Map<string, Plan>();
  return commits.flatMap(({ plan, events }) => {
    if (!plan) return [];
    const before = plans.get(plan.id);
    plans.set(plan.id, plan);
    const broken = [...brokenRules(plan), ...(before ? brokenByCall(before, plan) : [])];
    if (events[0].type.startsWith('Wake') && !isDeepStrictEqual(before, plan)) broken.push('a wake changed the plan');
    const active = [...plans.values()].filter(({ status }) => status === 'active');
    if (new Set(active.map(({ conversationId }) => conversationId)).size < active.length)
      broken.push('its conversation has two active plans');
    return broken.map((rule) => `rules: plan ${plan.id} at revision ${plan.revision}: ${rule}`);
  });
}
