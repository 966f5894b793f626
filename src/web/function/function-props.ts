import type { FunctionDetailFragment } from '../generated/operations.ts';

export type FunctionSelector = {
  namespace: string;
  name: string;
};

/** What each section of a function's page is given. */
export interface FunctionProps {
  selector: FunctionSelector;
  fn: FunctionDetailFragment;
}
