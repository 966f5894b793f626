import { isMet, parseLabelSelector, type Requirement } from '../../cluster/label-selector.ts';
import { refusal } from '../../lib/refusal.ts';
import { ownLabels } from '../profile.ts';
import type { Phase, Source } from '../record.ts';
import { folded, searchTextOf } from './search-text.ts';
import { builtInFacets, facetKeys, facetOf, type Traits } from './traits.ts';

/** What is missing, null or empty narrows nothing. */
export interface FilterInput {
  readonly labelSelector?: string | null | undefined;
  readonly phases?: readonly Phase[] | null | undefined;
  readonly plans?: readonly string[] | null | undefined;
  readonly search?: string | null | undefined;
  readonly sources?: readonly Source[] | null | undefined;
  readonly suspended?: boolean | null | undefined;
}

/** A tenant passes if it meets every requirement, and has the text. */
export interface Filter {
  readonly requirements: readonly Requirement[];
  /** Folded. */
  readonly search: string;
}

export const everyRecord: Filter = { requirements: [], search: '' };

export const notRemoved: Requirement = { key: facetKeys.phase, values: new Set(['REMOVED']), negated: true };

export function oneOf(key: string, values: readonly string[] | null | undefined): Requirement[] {
  return values?.length ? [{ key, values: new Set(values) }] : [];
}

export function narrowed({ requirements, search }: Filter, ...more: Requirement[]): Filter {
  return { requirements: [...requirements, ...more], search };
}

/** It passes REMOVED records too, unless the input names other phases. */
export function filterFrom(input: FilterInput): Filter {
  const selected = parseLabelSelector(input.labelSelector ?? '', 'labelSelector');
  // A record does not have these, so the answer would differ from Kubernetes' without a word.
  const unknown = selected.find(({ key }) => ownLabels.includes(key) && !builtInFacets.has(key));
  if (unknown) {
    const message = `labelSelector cannot select by ${unknown.key}, which is not among a tenant's labels.`;
    throw refusal('INVALID', message, 'labelSelector');
  }
  return {
    requirements: [
      ...selected,
      ...oneOf(facetKeys.phase, input.phases),
      ...oneOf(facetKeys.plan, input.plans),
      ...oneOf(facetKeys.source, input.sources),
      ...(typeof input.suspended === 'boolean'
        ? [{ key: facetKeys.suspended, negated: !input.suspended }]
        : []),
    ],
    search: folded(input.search ?? '').trim(),
  };
}

/** The filter of a list, which has no REMOVED records unless the input names that phase. */
export function listFilterFrom(input: FilterInput): Filter {
  return input.phases?.length ? filterFrom(input) : narrowed(filterFrom(input), notRemoved);
}

export function passes({ requirements, search }: Filter, traits: Traits): boolean {
  return (
    requirements.every((requirement) => isMet(requirement, facetOf(traits, requirement.key))) &&
    (search === '' || searchTextOf(traits).includes(search))
  );
}
