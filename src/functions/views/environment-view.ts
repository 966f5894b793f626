import type { Environment } from '../../cluster/fission.ts';
import type { Executor } from '../../executor/index.ts';
import { ObjectView } from '../../tenants/catalog.ts';
import { poolSizeOf } from '../../workloads/function-settings.ts';
import { languageOf } from '../../workloads/languages.ts';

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
