import { useId } from 'react';
import { type Option, verbatim } from '../forms/controls.tsx';
import type { FleetQueryVariables, NamespaceOrderField } from '../generated/operations.ts';
import { usePlanChoices } from '../tenant/use-plan-choices.ts';
import { useSearchParameter } from '../ui/navigation.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { hasTile, phaseGroup, phaseGroups } from './phase-filter.tsx';

const sorts: ReadonlyArray<Option<string> & { field: NamespaceOrderField }> = [
  { value: '', label: 'Name', field: 'NAME' },
  { value: 'display-name', label: 'Display name', field: 'DISPLAY_NAME' },
  { value: 'created', label: 'Time of onboarding', field: 'CREATED_AT' },
  { value: 'updated', label: 'Last change', field: 'UPDATED_AT' },
  { value: 'phase', label: 'Phase', field: 'PHASE' },
  { value: 'plan', label: 'Plan', field: 'PLAN' },
];

const directions = [
  { value: '', label: 'Ascending' },
  { value: 'desc', label: 'Descending' },
];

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
        field: sorts.find(({ value }) => value === sort)?.field ?? 'NAME',
        direction: order === 'desc' ? 'DESC' : 'ASC',
      },
    },
    extraChoices: [plan, labels, sort || order, !hasTile(group)].filter(Boolean).length,
  };
}

export function FleetFilters() {
  const id = useId();
  const [labels, setLabels] = useSearchParameter('labels');
  const plans = usePlanChoices().map(({ name }) => ({ value: name, label: name }));
  return (
    <fieldset className="field-grid fleet-filters" aria-label="Filters">
      <div className="field">
        <label htmlFor={id}>Labels</label>
        <input
          id={id}
          {...verbatim}
          placeholder="region=eu, !trial"
          value={labels}
          onChange={({ target }) => setLabels(target.value)}
        />
      </div>
      <Menu label="Plan" parameter="plan" options={[{ value: '', label: 'Any' }, ...plans]} />
      <Menu
        label="Phase"
        parameter="phase"
        options={phaseGroups.map(({ id, label }) => ({ value: id, label }))}
      />
      <Menu label="Sort by" parameter="sort" options={sorts} />
      <Menu label="Order" parameter="order" options={directions} />
    </fieldset>
  );
}

function Menu({
  label,
  parameter,
  options,
}: {
  label: string;
  parameter: string;
  options: ReadonlyArray<Option<string>>;
}) {
  const id = useId();
  const [chosen, choose] = useSearchParameter(parameter);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={chosen} onChange={({ target }) => choose(target.value)}>
        {options.every(({ value }) => value !== chosen) && <option>{chosen}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}
