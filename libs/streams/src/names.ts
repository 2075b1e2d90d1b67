const PLAN_PREFIX = 'plan-';

export const streamOfPlan = (planId: string): string => PLAN_PREFIX + planId;

export const isPlanStream = (stream: string): boolean => stream.startsWith(PLAN_PREFIX);

export const planIdOfStream = (stream: string): string => stream.slice(PLAN_PREFIX.length);
