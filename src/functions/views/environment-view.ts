import type { Environment } from '../../cluster/fission.js';
import type { Executor } from '../../executor/index.js';
import { ObjectView } from '../../tenants/catalog.js';
import { poolSizeOf } from '../../workloads/function-settings.js';
import { languageOf } from '../../workloads/languages.js';

export class EnvironmentView extends ObjectView<Environment, Pick<Executor, 'problemOf'>> {
  readonly language = languageOf(this.object);
  readonly image = this.object.spec.runtime.image;
  readonly poolSize = poolSizeOf(this.object);
  readonly cpu = this.object.spec.resources?.limits?.cpu;
  readonly memory = this.object.spec.resources?.limits?.memory;

  get problem(): string | undefined {
    return this.deps.problemOf(this.object);
  }
}
