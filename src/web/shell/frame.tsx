import { useEffect, useRef } from 'react';
import { credential, signOut } from '../data/credential.ts';
import { useDraftsAtRisk } from '../data/drafts.ts';
import { useViewer } from '../data/viewer.ts';
import { maySignOut } from '../function/undeployed-code.ts';
import { Button } from '../ui/button.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths, useAddress } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { ConnectionStatus } from './connection-status.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { routeOf } from './routes.tsx';
import { LinkProblem } from './sign-in.tsx';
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
        {viewer.admin && (
          <Link className="button button-quiet" to={paths.admin()}>
            Admin
          </Link>
        )}
        <a className="button button-quiet wide-only" href="/graphql" target="_blank" rel="noreferrer">
          GraphiQL
        </a>
        <ThemeButton />
        <span className="viewer wide-only" title={viewer.subject}>
          {viewer.subject}
        </span>
        {!viewer.mayManage && <Badge>{viewer.mayInvoke ? 'Read and call' : 'Read only'}</Badge>}
        <Button
          variant="quiet"
          icon="signOut"
          aria-label="Sign out"
          onClick={() => maySignOut(credential.get().mark) && signOut()}
        />
      </header>
      <main ref={main} tabIndex={-1} className="page">
        <LinkProblem subject={viewer.subject} />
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
