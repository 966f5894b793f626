import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { SubmitButton } from '../forms/submit-button.tsx';
import { OnboardTenantDocument } from '../generated/operations.ts';
import { Notice } from '../ui/notice.tsx';
import { useTenant } from './tenant-scope.tsx';

/** What is amiss with the page's tenant, above each of its tabs. */
export function TenantNotices() {
  const { name, suspended, retired, exists, lastError, parts, warnings } = useTenant();
  const mayCreate = useViewer().mayAdminister && !exists && !retired;
  return (
    <>
      {suspended && !retired && (
        <Notice tone="warning">
          This tenant is suspended. Until an admin resumes it, its calls get 503, and nothing can be added or
          deployed.
        </Notice>
      )}
      {lastError && parts.every((part) => !part.lastError) && (
        <Notice tone="warning">
          {lastError}
          {mayCreate && (
            <div className="row notice-actions">
              <SubmitButton
                title={`Create the namespace ${name}`}
                action={() => mutate(OnboardTenantDocument, { name, expect: 'EXISTING' })}
              >
                Create the namespace
              </SubmitButton>
            </div>
          )}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </>
  );
}
