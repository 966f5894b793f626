import { isUtf8 } from 'node:buffer';
import { packageMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { buildStatusOf, hasContent } from '../../cluster/packages.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import { looksLikeZip } from '../../storage/zip/zip-format.ts';
import { ObjectView } from '../../tenants/catalog.ts';
import { styleOf } from '../../workloads/styles.ts';

export interface PackageViewDeps {
  readonly cluster: CachedCluster;
  readonly archives: Archives;
}

/** One query may ask for the same code many times over. */
const readings = new WeakMap<Package, Promise<string | undefined>>();

export class PackageView extends ObjectView<Package, PackageViewDeps> {
  readonly environmentName = this.object.spec.environment.name;
  readonly buildStatus = buildStatusOf(this.object);
  readonly checksum = this.object.spec.deployment?.checksum?.sum || undefined;
  readonly style = styleOf(this.object);
  readonly buildSecret = packageMarks.read(this.object, 'buildSecret');
  readonly archiveFilename = packageMarks.read(this.object, 'archiveFilename');

  /** Its source, if that is a single text file. Code is not cached, so this reads the cluster. */
  code(): Promise<string | undefined> {
    const reading = readings.get(this.object) ?? this.#readCode().finally(() => readings.delete(this.object));
    readings.set(this.object, reading);
    return reading;
  }

  async #readCode(): Promise<string | undefined> {
    const pkg = await this.deps.cluster.get(kinds.package, this.object.metadata);
    if (pkg?.metadata.uid !== this.uid) return undefined;
    const { source, deployment } = pkg.spec;
    const stream = await this.deps.archives.open(this.tenant.uid, hasContent(source) ? source : deployment);
    const chunks: Buffer[] = [];
    for await (const chunk of stream ?? []) {
      if (chunks.length === 0 && looksLikeZip(chunk)) return undefined;
      chunks.push(chunk);
    }
    const content = Buffer.concat(chunks);
    return content.length > 0 && isUtf8(content) ? content.toString() : undefined;
  }
}
