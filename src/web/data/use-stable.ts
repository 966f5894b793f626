import { useMemo } from 'react';

/** The same object for as long as the JSON stays the same, so that a literal can be an effect's dependency. */
export function useStable<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json), [json]);
}
