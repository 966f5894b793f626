import { usePollsLag } from '../data/poll-health.ts';
import { useSocket } from '../data/socket.tsx';
import { Icon } from '../ui/icon.tsx';

/** Says "Live" only while both the subscriptions and the polls keep the page current. */
export function ConnectionStatus() {
  const { status } = useSocket();
  const lagging = usePollsLag();
  const trouble = status === 'reconnecting' ? 'Reconnecting.' : lagging && 'Updates are not coming through.';
  return (
    <div role="status" aria-label="Connection" className="connection">
      {trouble ? (
        <div className="reconnecting tone-warning">
          <Icon name="spinner" /> {trouble} This page may be out of date.
        </div>
      ) : (
        status === 'live' && (
          <>
            <span className="dot tone-good" /> <span className="connection-word">Live</span>
          </>
        )
      )}
    </div>
  );
}
