/** How long a healthy instance has, from SIGTERM, for its own clean-up. One that has none ends at once. */
export const stopGraceSeconds = 10;
