import { type ReactNode, useEffect, useRef } from 'react';
import { Icon } from '../ui/icon.tsx';

interface SearchBoxProps {
  value: string;
  onChange(value: string): void;
  /** A control for its far end. */
  children: ReactNode;
}

export function SearchBox({ value, onChange, children }: SearchBoxProps) {
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (
        event.key !== '/' ||
        event.target instanceof HTMLInputElement ||
        event.target instanceof HTMLTextAreaElement
      )
        return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  return (
    <search className="search" aria-label="Tenants">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search tenants"
        aria-keyshortcuts="/"
        placeholder="Search by name or owner"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {!value && <kbd className="wide-only">/</kbd>}
      {children}
    </search>
  );
}
