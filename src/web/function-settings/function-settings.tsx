import { mutate } from '../data/requests.ts';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import type { FunctionSelector } from '../function/function-props.ts';
import { DeleteFunctionDocument, FunctionSettingsDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { SettingRow } from '../ui/layout.tsx';
import { navigate, paths } from '../ui/navigation.tsx';
import { Loaded } from '../ui/notice.tsx';
import { ConfigurationSettings } from './configuration-settings.tsx';
import { ExpirySettings } from './expiry-settings.tsx';
import { JobSettings } from './job-settings.tsx';
import { LimitSettings } from './limit-settings.tsx';
import { RouteSettings } from './route-settings.tsx';
import { CodeSettings, ImageSettings } from './runtime-settings.tsx';

const deletion =
  'Its schedules, its revisions and the routes that lead only to it go with it. A route that it shares stays, and the other functions get its share of the calls.';

export function FunctionSettings({ selector }: { selector: FunctionSelector }) {
  const { mayManage } = useViewer();
  const { exists } = useTenant();
  const functions = useLiveList(functionStream, { namespace: selector.namespace }).data ?? [];
  const query = useQuery(FunctionSettingsDocument, selector, {
    refreshOn: functions.find(({ name }) => name === selector.name),
  });
  const others = functions.map(({ name }) => name).filter((name) => name !== selector.name);

  return (
    <Loaded from={query}>
      {({ function: fn }) =>
        fn && (
          <div key={fn.id} className="stack">
            <RouteSettings fn={fn} />
            <ConfigurationSettings fn={fn} />
            <LimitSettings fn={fn} />
            {fn.image === null ? <CodeSettings fn={fn} /> : <ImageSettings fn={fn} />}
            <JobSettings fn={fn} others={others} />
            <ExpirySettings fn={fn} />
            {mayManage && exists && (
              <div className="card">
                <SettingRow
                  title="Delete this function"
                  control={
                    <ConfirmButton
                      variant="danger"
                      verb="Delete"
                      subject={fn.name}
                      action={() => mutate(DeleteFunctionDocument, { ...selector, expectedId: fn.id })}
                      onDone={() => navigate(paths.tenant(selector.namespace))}
                    >
                      {deletion}
                    </ConfirmButton>
                  }
                >
                  {deletion}
                </SettingRow>
              </div>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
