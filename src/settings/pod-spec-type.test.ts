import { expect, test } from 'vitest';
import { readConfig } from './index.ts';

test.each([
  ['tolerations: []', 'expected JSON'],
  ['[]', 'expected object'],
  ['{"enabled": true, "podSpec": {}}', '"enabled", "podSpec"'],
  ['{"tolerations": {"key": "a"}}', 'tolerations: Invalid input: expected array'],
  ['{"securityContext": {"runAsUser": "1000"}}', 'securityContext.runAsUser: '],
  ['{"tolerations": [{"operator": "exists"}]}', 'tolerations.0.operator: expected one of: Equal, Exists'],
  ['{"containers": [{"image": "a"}]}', 'containers.0.name: '],
  ['{"volumes": [{"name": "secrets"}]}', 'volumes: the name secrets is already in use'],
])('the pod spec %s is refused at start', (json, reason) => {
  for (const variable of ['TENANTRY_RUNTIME_POD_SPEC', 'TENANTRY_BUILDER_POD_SPEC']) {
    expect(() => readConfig({ [variable]: json })).toThrow(variable);
    expect(() => readConfig({ [variable]: json })).toThrow(reason);
  }
});
