import type { ConfigMap } from '../../cluster/objects.ts';
import { ObjectView } from '../../tenants/catalog.ts';

/** A secret or a config map. */
export class ConfigurationView extends ObjectView<ConfigMap, undefined> {
  readonly keys = Object.keys({ ...this.object.data, ...this.object.binaryData }).sort();
  /** No API may show those of a secret. */
  readonly entries = this.object.data ?? {};
}
