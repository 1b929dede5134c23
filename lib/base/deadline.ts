/** A promise to race work against. It rejects after `ms`, unless it has been disposed of. */
export function deadline(ms: number, error: Error): Promise<never> & Disposable {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(reject, ms, error);
  return Object.assign(promise, { [Symbol.dispose]: () => clearTimeout(timer) });
}
