import { Choice, type FormValues } from '../ui/form.tsx';

/** A form's way to deploy without the check. `wantsCheck` reads it. */
export function SkipCheck() {
  return (
    <Choice label="Skip the check" name="skipCheck" hint="It gets the calls even if it fails to load." />
  );
}

export const wantsCheck = ({ text }: FormValues): boolean => text('skipCheck') === '';
