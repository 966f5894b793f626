import type { FunctionDetailFragment } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { CopyButton } from '../ui/button.tsx';
import { languageNames, styleNames } from '../ui/format.ts';
import { PageHeader } from '../ui/layout.tsx';
import { AccessBadge, Badge, FunctionBadge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { isOwnRoutePublic } from './own-route.ts';

export function FunctionHeader({ fn }: { fn: FunctionDetailFragment }) {
  // `fn.style` is that of the last deploy, which may never have served.
  const style = fn.revisions.find(({ active }) => active)?.style;
  return (
    <PageHeader
      title={fn.name}
      badges={<FunctionBadge status={fn.status} />}
      detail={fn.url && <Addresses fn={fn} url={fn.url} />}
      actions={
        <>
          {fn.language && <Badge>{languageNames[fn.language]}</Badge>}
          {style && <Badge>{styleNames[style]}</Badge>}
          <AccessBadge isPublic={fn.public} />
          <Serving fn={fn} />
          {fn.expiresAt && (
            <Badge tone="warning">
              Expires <RelativeTime at={fn.expiresAt} />
            </Badge>
          )}
        </>
      }
    />
  );
}

/** Where calls go. It says "serving" only of a revision that is not known to fail them. */
function Serving({ fn }: { fn: FunctionDetailFragment }) {
  const { callable } = useTenant();
  const active = fn.revisions.find((each) => each.active);
  if (!callable || !active || active.state === 'BUILDING' || active.state === 'CHECKING')
    return <Badge>Not serving</Badge>;
  const { number, state, unchecked } = active;
  if (state === 'FAILED') return <Badge tone="bad">Calls fail on revision {number}</Badge>;
  // Otherwise the function's status is about a later revision.
  const troubled = fn.status === 'FAILED' && fn.revision === number;
  if (unchecked || troubled)
    return (
      <Badge tone="warning">
        Calls go to revision {number}
        {unchecked && ', unchecked'}
      </Badge>
    );
  return (
    <Badge>
      Serving revision {number}
      {fn.canary?.since && ` (${100 - fn.canary.percent}%) and ${fn.canary.revision} (${fn.canary.percent}%)`}
    </Badge>
  );
}

/** The address to give out, with the others folded away. */
function Addresses({ fn, url }: { fn: FunctionDetailFragment; url: string }) {
  const [first, ...others] = [...new Set([...fn.domainUrls, fn.tenantUrl ?? url, url])].map((each) => (
    <div key={each} className="address">
      {each !== url || isOwnRoutePublic(fn) ? (
        <a className="mono" href={each} target="_blank" rel="noreferrer">
          {each}
        </a>
      ) : (
        <span>
          <code>{each}</code> needs a token
        </span>
      )}
      <CopyButton text={each} label={`Copy ${each}`} />
    </div>
  ));
  return (
    <>
      {first}
      {others.length > 0 && (
        <details className="addresses">
          <summary>{others.length === 1 ? '1 more address' : `${others.length} more addresses`}</summary>
          <div>{others}</div>
        </details>
      )}
    </>
  );
}
