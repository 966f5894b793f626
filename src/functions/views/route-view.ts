import { type HttpTrigger, methodsOf } from '../../cluster/fission.ts';
import { corsConfigOf } from '../../router/cors.ts';
import type { DomainRoutes } from '../../router/domains/domain-routes.ts';
import { isPublic, pathFromRoot } from '../../router/route.ts';
import { hostNameOf, type TenantHosts } from '../../router/tenant-hosts.ts';
import { ObjectView } from '../../tenants/catalog.ts';
import { pathOfTrigger } from '../routes/function-route.ts';
import { writtenRoute } from '../routes/route-input.ts';

/** The addresses at which callers reach the two ports. They are known only once the ports are open. */
export type PublicUrls = () => {
  readonly api: string;
  readonly router: string;
  readonly hosts: TenantHosts;
  readonly domains: DomainRoutes;
};

/** What an HTTP trigger matches, and where to call it. */
export class RouteView<
  Deps extends { readonly urls: PublicUrls } = { readonly urls: PublicUrls },
> extends ObjectView<HttpTrigger, Deps> {
  readonly path = pathOfTrigger(this.object);
  /** As the API takes it, with `/*` after a prefix. */
  readonly written = writtenRoute(this.object);
  readonly cors = corsConfigOf(this.object);
  readonly methods = methodsOf(this.object);
  readonly public = isPublic(this.object);

  get url(): string {
    const { api, router, domains } = this.deps.urls();
    // One that names a domain answers nowhere else.
    const [onItsDomain] = this.object.spec.host ? domains.urlsOf(this.object) : [];
    return onItsDomain ?? (this.public ? router : `${api}/fn`) + this.path;
  }

  /** On its tenant's own host, if it is served there. */
  get tenantUrl(): string | undefined {
    const { router, hosts } = this.deps.urls();
    const { name } = this.tenant;
    const { host } = this.object.spec;
    const isServedThere = this.public && (!host || hosts.ownerOf(hostNameOf(host)) === name);
    const origin = isServedThere ? hosts.originOf(name, router) : undefined;
    return origin && origin + pathFromRoot(name, this.object.spec);
  }
}
