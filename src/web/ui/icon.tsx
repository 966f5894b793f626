const outlines = {
  alert: 'M8 5v3.5M8 11v.01M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0',
  check: 'm3.5 8.5 3 3 6-7',
  chevron: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  circle: 'M12 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0',
  clock: 'M8 4.5V8l2.2 1.5M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0',
  close: 'm4 4 8 8M12 4l-8 8',
  code: 'M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13',
  copy: 'M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M2.5 10.5v3h11v-3',
  globe: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M2 8h12M8 2c-3.2 3.4-3.2 8.6 0 12M8 2c3.2 3.4 3.2 8.6 0 12',
  grid: 'M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z',
  key: 'm7.5 8.5 6-6M11 5l2 2M8.2 10.7a3 3 0 1 1-6 0 3 3 0 0 1 6 0',
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  play: 'M4.5 3v10l8-5z',
  plus: 'M8 3v10M3 8h10',
  search: 'm10.5 10.5 3 3M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0',
  send: 'M14 2 7 9M14 2 9.5 14 7 9 2 6.5z',
  signOut: 'M6 2.5H3v11h3M10.5 5l3 3-3 3M13.5 8h-7',
  spinner: 'M13 8a5 5 0 1 1-5-5',
  theme: 'M13.5 9.5a5.8 5.8 0 0 1-7-7 5.8 5.8 0 1 0 7 7',
  upload: 'M8 10.5v-8M5 5.5l3-3 3 3M2.5 10.5v3h11v-3',
};

export type IconName = keyof typeof outlines;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={outlines[name]} />
    </svg>
  );
}
