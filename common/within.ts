/** Waits for `work`, but for at most `ms`. `undefined` if it is not done by then. */
export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), Math.max(ms, 0))));
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
