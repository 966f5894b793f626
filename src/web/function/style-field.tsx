import type { HandlerStyle } from '../generated/operations.ts';
import { type FormValues, Select } from '../ui/form.tsx';
import { styleNames } from '../ui/format.ts';

/** Unless one is chosen, the server infers a new function's style, and keeps that of any other. */
export function StyleField({ unchosen }: { unchosen: string }) {
  return (
    <Select label="Style" name="style" hint="How the code is called.">
      <option value="">{unchosen}</option>
      {Object.entries(styleNames).map(([style, name]) => (
        <option key={style} value={style}>
          {name}
        </option>
      ))}
    </Select>
  );
}

export const chosenStyle = ({ text }: FormValues): HandlerStyle | undefined =>
  (text('style') as HandlerStyle) || undefined;
