import { namespaceMarks } from '../cluster/annotations.ts';
import type { Namespace } from '../cluster/objects.ts';
import { tenancyPolicyOf } from '../server/feature-settings.ts';
import { standingOf } from '../tenants/facts.ts';
import type { Survey } from './survey.ts';

type Standing = 'served' | 'waiting' | 'unlabelled' | 'retired';

/** The namespaces that have any of Fission's objects, each with how far it is from being served. */
export function namespacesToMove(survey: Survey): Array<{ namespace: Namespace; standing: Standing }> {
  const { namespaces, environments, packages, functions, httpTriggers, timeTriggers } = survey.caches;
  const policy = tenancyPolicyOf(survey.config);
  const progressOf = (namespace: Namespace): Standing => {
    const phase = namespaceMarks.read(namespace, 'phase');
    if (phase === 'ACTIVE') return 'served';
    const { standing } = standingOf(namespace, policy);
    // A server that the chart did not install may have static tenants that we are not told of.
    if (standing === 'wanted' || phase === 'FAILED') return 'waiting';
    return standing === 'former' ? 'retired' : 'unlabelled';
  };
  const caches = [environments, packages, functions, httpTriggers, timeTriggers];
  return namespaces
    .all()
    .filter(
      ({ metadata }) => !metadata.deletionTimestamp && caches.some((each) => each.countIn(metadata.name) > 0),
    )
    .map((namespace) => ({ namespace, standing: progressOf(namespace) }));
}
