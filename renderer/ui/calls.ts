import { type DependencyList, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { notifyError } from './notify.ts';

export interface Call<Data> {
  /** Undefined until the first answer for these `deps`. It stays while `reload` runs. */
  data?: Data;
  error?: unknown;
  loading: boolean;
  reload(): void;
}

/**
 * The latest event of a stream, which is opened again when `deps` change and aborted on unmount.
 * `loading` is true until it ends. Pass null to open nothing. A new `revision` acts as `reload` does.
 */
export function useStream<Event>(
  open: ((signal: AbortSignal) => Promise<AsyncIterable<Event>> | AsyncIterable<Event>) | null,
  deps: DependencyList,
  revision?: unknown,
): Call<Event> {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller's dependencies say what is being asked
  const question = useMemo(() => ({}), [...deps, open === null]);
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<Omit<Call<Event>, 'reload'> & { question?: object }>({ loading: true });
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  const start = useEffectEvent((signal: AbortSignal) => open?.(signal));

  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what make it run again
  useEffect(() => {
    const controller = new AbortController();
    const update = (change: Omit<Call<Event>, 'reload'>) => {
      if (controller.signal.aborted) return;
      setAnswer((last) => ({ data: last.question === question ? last.data : undefined, ...change, question }));
    };
    const follow = async () => {
      update({ loading: true });
      for await (const data of (await start(controller.signal)) ?? []) update({ data, loading: true });
    };
    follow().then(
      () => update({ loading: false }),
      (error) => update({ error, loading: false }),
    );
    return () => controller.abort();
  }, [question, attempt, revision]);

  if (open === null || answer.question !== question) return { loading: open !== null, reload };
  return { data: answer.data, error: answer.error, loading: answer.loading, reload };
}

async function* once<Data>(answer: Promise<Data>): AsyncGenerator<Data> {
  yield await answer;
}

/** The answer to a call, which is made again when `deps` change and aborted on unmount. Pass null to make none. */
export const useCall = <Data>(
  call: ((signal: AbortSignal) => Promise<Data>) | null,
  deps: DependencyList,
  revision?: unknown,
): Call<Data> => useStream(call && ((signal) => once(call(signal))), deps, revision);

/**
 * Work that the user starts. `run` never rejects: a failure lands in `error` and, unless `inline`, in a notification.
 * `cancel`, another `run` and unmounting abort the signal.
 */
export function useAction<Args extends unknown[]>(
  work: (signal: AbortSignal, ...args: Args) => Promise<unknown>,
  { inline = false } = {},
) {
  const [state, setState] = useState<{ pending: boolean; error?: unknown }>({ pending: false });
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  async function run(...args: Args): Promise<void> {
    running.current?.abort();
    const controller = new AbortController();
    running.current = controller;
    setState({ pending: true });
    let error: unknown;
    try {
      await work(controller.signal, ...args);
    } catch (caught) {
      if (!controller.signal.aborted) error = caught;
    }
    if (running.current !== controller) return;
    running.current = null;
    setState({ pending: false, error });
    if (error && !inline) notifyError(error);
  }

  return { ...state, run, cancel: () => running.current?.abort(), clearError: () => setState({ pending: false }) };
}
