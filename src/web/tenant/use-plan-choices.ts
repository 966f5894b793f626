import { useAllPages } from '../data/use-query.ts';
import { PlanChoicesDocument } from '../generated/operations.ts';

export const usePlanChoices = () => useAllPages(PlanChoicesDocument, {}, ({ plans }) => plans).data ?? [];
