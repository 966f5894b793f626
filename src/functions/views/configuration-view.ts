import type { ConfigMap } from '../../cluster/objects.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { ObjectView } from '../../tenants/catalog.ts';
import type { FunctionView } from './function-view.ts';

/** A secret or a config map. It is given a way to list its tenant's functions. */
export class ConfigurationView extends ObjectView<ConfigMap, () => readonly FunctionView[]> {
  readonly keys = Object.keys({ ...this.object.data, ...this.object.binaryData }).sort();
  /** No API may show those of a secret. */
  readonly entries = this.object.data ?? {};

  usersAs(field: ConfigurationField): FunctionView[] {
    return this.deps().filter((fn) => fn.namesIn(field).includes(this.name));
  }

  get buildSecretOf(): FunctionView[] {
    return this.deps().filter((fn) => fn.latestPackage?.buildSecret === this.name);
  }
}
