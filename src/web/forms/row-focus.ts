// For a group of rows that can be added and removed, so that the keyboard goes on from where the change was.
import type { MouseEvent } from 'react';
import { flushSync } from 'react-dom';

/** A button's handler, which makes its change and then focuses the group's last match of `selector`. */
const focusing = (selector: string) => (change: () => void) => (event: MouseEvent<HTMLElement>) => {
  const group = event.currentTarget.closest('fieldset');
  flushSync(change);
  [...(group?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1)?.focus();
};

export const addingRow = focusing('.field > :is(input, select):first-child');

/** Ends on the button that adds one. A second Enter would otherwise remove the row that has moved up. */
export const removingRow = focusing('.row > button');
