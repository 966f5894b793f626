import type { FleetQueryVariables, NamespaceOrderField } from '../generated/operations.ts';
import { usePlanChoices } from '../tenant/use-plan-choices.ts';
import { Filters, InputFilter, SelectFilter } from '../ui/filters.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { hasTile, phaseGroup, phaseGroups } from './phase-filter.tsx';

/** By their names in the address. */
const sorts = new Map<string, { label: string; field: NamespaceOrderField }>([
  ['', { label: 'Name', field: 'NAME' }],
  ['display-name', { label: 'Display name', field: 'DISPLAY_NAME' }],
  ['created', { label: 'Time of onboarding', field: 'CREATED_AT' }],
  ['updated', { label: 'Last change', field: 'UPDATED_AT' }],
  ['phase', { label: 'Phase', field: 'PHASE' }],
  ['plan', { label: 'Plan', field: 'PLAN' }],
]);

/** The list that the address asks for, and how many of its choices only `FleetFilters` shows. */
export function useFleetView(): { variables: FleetQueryVariables; extraChoices: number } {
  const [search] = useSearchParameter('search');
  const [phase] = useSearchParameter('phase');
  const [plan] = useSearchParameter('plan');
  const [labels] = useSearchParameter('labels');
  const [sort] = useSearchParameter('sort');
  const [order] = useSearchParameter('order');
  const group = phaseGroup(phase);
  return {
    variables: {
      search: useDebounced(search.trim()),
      labelSelector: useDebounced(labels.trim()),
      phases: [...group.phases],
      suspended: group.suspended,
      plans: plan ? [plan] : [],
      orderBy: {
        field: sorts.get(sort)?.field ?? 'NAME',
        direction: order === 'desc' ? 'DESC' : 'ASC',
      },
    },
    extraChoices: [plan, labels, sort || order, !hasTile(group)].filter(Boolean).length,
  };
}

export function FleetFilters() {
  const plans = Object.fromEntries(usePlanChoices().map(({ name }) => [name, name]));
  const phases = Object.fromEntries(phaseGroups.map(({ id, label }) => [id, label]));
  const orders = Object.fromEntries([...sorts].map(([id, { label }]) => [id, label]));
  return (
    <Filters>
      <InputFilter label="Labels" parameter="labels" placeholder="region=eu, !trial" />
      <SelectFilter label="Plan" parameter="plan" options={{ '': 'Any', ...plans }} />
      <SelectFilter label="Phase" parameter="phase" options={phases} />
      <SelectFilter label="Sort by" parameter="sort" options={orders} />
      <SelectFilter label="Order" parameter="order" options={{ '': 'Ascending', desc: 'Descending' }} />
    </Filters>
  );
}
