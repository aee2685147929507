async function ask(name: string) {
  const response = await fetch(process.env.KEYROW_TEST_RUN, { method: 'POST', body: name });
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  return answer;
}

/** The port of the SQL server that this run's tests share. */
export const sharedSqlPort = async (kind: 'sql' | 'postgres' = 'sql') => Number(await ask(kind));

/** Resolves once that part of `dist/` is fresh. */
export const built = (part: 'backend' | 'renderer') => ask(part);
