/** Connections of an application's own, closed with the world. */
export async function redisClients(world, count) {
  const clients = Array.from({ length: count }, () => world.redis.duplicate().on('error', () => {}));
  world.onClose(() => {
    for (const client of clients) client.disconnect();
  });
  await Promise.all(clients.map((client) => client.ping()));
  return clients;
}

/** Makes a Redis user with these ACL rules on top of every right, and gives its URL. */
export async function urlOfUser(world, ...rules) {
  await world.redis.acl('SETUSER', 'dev', 'on', '>secret', '~*', '&*', '+@all', ...rules);
  return world.redisUrl.replace('//', '//dev:secret@');
}
