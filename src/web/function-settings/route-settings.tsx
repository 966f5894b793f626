import { useForm } from '../forms/use-form.ts';
import { isOwnRoutePublic } from '../function/own-route.ts';
import { AccessFields, CorsFields, PathField, routeChanges, routeValues } from '../routes/route-fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

export function RouteSettings({ fn }: SettingsProps) {
  const ownIsPublic = isOwnRoutePublic(fn);
  const form = useForm(routeValues({ ...fn, route: fn.route ?? '', public: ownIsPublic }));
  const hasRoute = fn.route !== null;
  const about = hasRoute
    ? 'Its own address, and who may call it there. The Routes tab has any others.'
    : 'It has no route of its own. Save a path to give it a private one.';
  return (
    <SettingsCard fn={fn} title="Route" about={about} form={form} input={routeChanges}>
      <PathField form={form} name={fn.name} required />
      {fn.public && !ownIsPublic && (
        <Notice tone="warning">
          Anyone can call this function through another route. The Routes tab lists them.
        </Notice>
      )}
      {hasRoute && (
        <>
          <AccessFields form={form} />
          <CorsFields form={form} />
        </>
      )}
    </SettingsCard>
  );
}
