import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Plan, ToolOutput, TreeNode } from '#client';
import { isOpen, type ItemReview, linksOf } from '#plan';
import { useMay } from '../data/use-may.js';
import type { ShownItem } from '../parts/status.js';
import { changesOfPlan } from '../steering/plan-changes.js';
import { ShownPlan, Steering } from '../steering/steering.js';
import { ItemRow, type Ties } from './item-row.js';
import { Reviews } from './lineage.js';
import { OtherSubAgents, useTree } from './sub-agents.js';
import { Wait } from './wait.js';

export type Reading = Extract<ToolOutput<'get_active_plan'>, { ok: true }>;

interface Props {
  readonly reading: Reading;
  readonly plan: Plan;
}

export function Checklist({ reading, plan }: Props): VNode {
  const tree = useTree(plan.id);
  const isSteered = useMay()('tools') && plan.status === 'active';
  const attempts = plan.items.filter(({ id }) => reading.unresolvedAttemptIds.includes(id));
  useEffect(showWhatWasMeant, []);
  return (
    <ShownPlan.Provider value={plan}>
      {plan.items.length > 0 ? (
        <Rows reading={reading} plan={plan} tree={tree} isSteered={isSteered} />
      ) : (
        <p class="card notice">This plan has no items.</p>
      )}
      {isSteered && <Steering subjectId={plan.id} changes={changesOfPlan(attempts)} />}
      {tree && <OtherSubAgents tree={tree} />}
    </ShownPlan.Provider>
  );
}

/** The row that a link names was not there yet when the browser looked for it. With no such link, a question is meant. */
function showWhatWasMeant(): void {
  const named = document.getElementById(location.hash.slice(1));
  const question = document.querySelector('.wait.question');
  if (named) named.scrollIntoView();
  else if (scrollY === 0 && question && question.getBoundingClientRect().top > innerHeight)
    question.scrollIntoView({ block: 'center' });
}

function Rows({ reading, plan, tree, isSteered }: Props & { tree: TreeNode | undefined; isSteered: boolean }): VNode {
  const reviews = new Map(reading.review?.items.map((review) => [review.itemId, review]));
  const items = plan.items.map((item) => ({ ...item, standing: reviews.get(item.id)?.standing }));
  const ties = tiesOf(items);
  const isStale = reading.warnings.some(({ code }) => code === 'STALE_ITEM');
  const isActive = plan.status === 'active';
  return (
    <Reviews.Provider value={reviews}>
      <ol class="card checklist">
        {items.map((item) => (
          <ItemRow
            key={item.id}
            planId={plan.id}
            item={item}
            review={reviews.get(item.id)}
            ties={ties.get(item.id) as Ties}
            subAgents={tree?.children.filter(({ itemId }) => itemId === item.id) ?? []}
            isSteered={isSteered && isOpen(item)}
            isStale={isStale && item.status === 'in_progress'}
            isUnresolved={reading.unresolvedAttemptIds.includes(item.id)}
            closedAt={isActive ? undefined : plan.updatedAt}
          >
            {item.status === 'waiting' && isActive && (
              <Wait
                planId={plan.id}
                revision={plan.revision}
                item={item}
                reading={reading}
                subAgents={tree?.children ?? []}
                needsDecision={hasApproval(reviews.get(item.id))}
              />
            )}
          </ItemRow>
        ))}
      </ol>
    </Reviews.Provider>
  );
}

const hasApproval = (review?: ItemReview): boolean => review?.checks.some(({ type }) => type === 'approval') === true;

function tiesOf(items: readonly ShownItem[]): Map<string, Ties> {
  const briefs = new Map(
    items.map(({ id, position, label, status, outcome, standing }) => [
      id,
      { id, position, label, status, outcome, standing },
    ]),
  );
  const ties = new Map(items.map(({ id }): [string, Ties] => [id, { earlier: [], later: [] }]));
  for (const item of items) {
    for (const link of new Set(linksOf(item))) {
      const [earlier, later] = [briefs.get(link), briefs.get(item.id)];
      if (earlier) ties.get(item.id)?.earlier.push(earlier);
      if (later) ties.get(link)?.later.push(later);
    }
  }
  return ties;
}
