import { useEffect, useRef } from 'react';
import { signOut } from '../data/credential.ts';
import { useDraftsAtRisk } from '../data/drafts.ts';
import { useSocket } from '../data/socket.tsx';
import { useViewer } from '../data/viewer.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths, useAddress } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { routeOf } from './routes.tsx';
import { ThemeButton } from './theme.tsx';

/** The bar at the top, and the page that the address names. */
export function Frame() {
  const viewer = useViewer();
  const { trail, page } = routeOf(useAddress().pathname, viewer.admin ? undefined : viewer.namespace?.name);
  const pageKey = trail.at(-1)?.to ?? paths.home;
  const draftsAtRisk = useDraftsAtRisk();
  const main = useRef<HTMLElement>(null);

  // As after a real page load, the keyboard and screen readers begin at the top of the new page.
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pageKey]);

  return (
    <>
      <header className="top-bar">
        <nav aria-label="Breadcrumbs">
          <Link to={paths.home} className="brand" aria-label="Tenantry">
            <span className="logo" />
            <span className="wide-only">Tenantry</span>
          </Link>
          {trail.map(({ label, to }) => (
            <Link key={to} to={to} className="crumb" aria-current={to === pageKey && 'page'}>
              <Name>{label}</Name>
            </Link>
          ))}
        </nav>
        <ConnectionStatus />
        <span className="viewer wide-only">{viewer.subject}</span>
        {!viewer.mayManage && <Badge>{viewer.mayInvoke ? 'Read and call' : 'Read only'}</Badge>}
        {viewer.admin && (
          <Link className="button button-quiet" to={paths.admin()}>
            Admin
          </Link>
        )}
        <a className="button button-quiet wide-only" href="/graphql" target="_blank" rel="noreferrer">
          GraphiQL
        </a>
        <ThemeButton />
        <Button variant="quiet" icon="signOut" aria-label="Sign out" onClick={() => signOut()} />
      </header>
      <main ref={main} tabIndex={-1} className="page">
        {viewer.deployRefusal && <Notice tone="warning">{viewer.deployRefusal}</Notice>}
        {draftsAtRisk && (
          <Notice tone="warning">
            This browser’s storage is full, so what you typed will be lost if you reload or close this tab.
          </Notice>
        )}
        <CrashBoundary key={pageKey}>{page}</CrashBoundary>
      </main>
      <Toasts />
    </>
  );
}

function ConnectionStatus() {
  const { status } = useSocket();
  return (
    <div role="status" aria-label="Connection" className="connection">
      {status === 'live' && (
        <>
          <span className="dot tone-good" /> Live
        </>
      )}
      {status === 'reconnecting' && (
        <div className="reconnecting tone-warning">
          <Icon name="spinner" /> Reconnecting. This page may be out of date.
        </div>
      )}
    </div>
  );
}
