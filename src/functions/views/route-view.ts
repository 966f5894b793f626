import { type HttpTrigger, methodsOf } from '../../cluster/fission.ts';
import { isPublic } from '../../router/route.ts';
import { ObjectView } from '../../tenants/catalog.ts';
import { pathOfTrigger } from '../routes/function-route.ts';

/** The addresses at which callers reach the two ports. They are known only once the ports are open. */
export type PublicUrls = () => { readonly api: string; readonly router: string };

/** What an HTTP trigger matches, and where to call it. */
export class RouteView<
  Deps extends { readonly urls: PublicUrls } = { readonly urls: PublicUrls },
> extends ObjectView<HttpTrigger, Deps> {
  readonly path = pathOfTrigger(this.object);
  readonly methods = methodsOf(this.object);
  readonly public = isPublic(this.object);

  get url(): string {
    const { api, router } = this.deps.urls();
    return (this.public ? router : `${api}/fn`) + this.path;
  }
}
