import type { Pages } from '../data/use-query.ts';
import { ActionButton } from './button.tsx';

/** The foot of a card whose list has more pages. */
export function LoadMore({
  of,
  label = 'Show more',
}: {
  of: Pick<Pages<unknown>, 'loadMore'>;
  label?: string;
}) {
  if (!of.loadMore) return null;
  return (
    <footer>
      <ActionButton action={of.loadMore}>{label}</ActionButton>
    </footer>
  );
}
