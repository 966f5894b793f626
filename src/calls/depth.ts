/** How many calls and jobs of a tenant's functions may lead to one another, before that is taken for a loop. */
export const maxDepth = 16;
