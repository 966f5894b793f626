import { useEffect } from 'react';
import { usePages } from '../data/use-query.ts';
import { PlanChoicesDocument } from '../generated/operations.ts';

/** Every plan, since a menu has no way to ask for another page. */
export function usePlanChoices() {
  const { data = [], loadMore } = usePages(PlanChoicesDocument, {}, ({ plans }) => plans);
  useEffect(() => void loadMore?.(), [data.length]);
  return data;
}
