import { Button } from '../ui/button.tsx';

const key = 'tenantry.theme';

/** Without a stored choice, the stylesheet follows the system. */
export function applyStoredTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(key) ?? '';
}

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (localStorage.getItem(key) ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) localStorage.removeItem(key);
  else localStorage.setItem(key, next);
  applyStoredTheme();
}

export function ThemeButton() {
  return (
    <Button variant="quiet" icon="theme" aria-label="Switch between light and dark" onClick={switchTheme} />
  );
}
