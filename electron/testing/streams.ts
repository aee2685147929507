/** Gathers a stream's events in the background, until the world closes. A failure is gathered as `{ failure }`. */
export function gather(world, open) {
  const controller = new AbortController();
  const events = [];
  const ended = (async () => {
    for await (const event of await open({ signal: controller.signal })) events.push(event);
  })().catch((failure) => controller.signal.aborted || events.push({ failure }));
  const stop = () => {
    controller.abort();
    return ended;
  };
  world.onClose(stop);
  return { events, stop };
}
