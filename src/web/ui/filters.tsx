// The controls above a list. Each keeps its value in the query string, under the name `parameter`.
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useSearchParameter } from './navigation.tsx';

interface FilterProps {
  label: string;
  parameter: string;
}

export function Filters({ children }: { children: ReactNode }) {
  return <search className="list-filters">{children}</search>;
}

/** `options` gives each value's label. The empty value is the default. */
export function SelectFilter({
  label,
  parameter,
  options,
}: FilterProps & { options: Record<string, string> }) {
  const id = useId();
  const [value, setValue] = useSearchParameter(parameter);
  const offered = Object.hasOwn(options, value) ? options : { ...options, [value]: value };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => setValue(target.value)}>
        {Object.entries(offered).map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function InputFilter({ label, parameter, ...native }: FilterProps & ComponentProps<'input'>) {
  const id = useId();
  const [value, setValue] = useSearchParameter(parameter);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="search"
        autoCapitalize="off"
        spellCheck={false}
        {...native}
        value={value}
        onChange={({ target }) => setValue(target.value)}
      />
    </div>
  );
}
