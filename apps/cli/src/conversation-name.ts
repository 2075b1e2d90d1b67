import { checkConversationName } from '#tools';
import { UsageError } from './exit.js';

export function checkedConversation(name: string | undefined): string | undefined {
  const refusal = checkConversationName(name);
  if (refusal) throw new UsageError(refusal.message);
  return name;
}
