import { deleteChanged } from '../features/keys/bulk/delete-changed.ts';
import { exportKeys } from '../features/keys/bulk/export.ts';
import { planImport } from '../features/keys/bulk/import.ts';
import { planDelete, planExpiry } from '../features/keys/bulk/plans.ts';
import { selected } from '../features/keys/bulk/selected.ts';
import { editKey } from '../features/keys/editing/edit.ts';
import { setStrings } from '../features/keys/editing/strings.ts';
import { readEntries } from '../features/keys/reading/entries.ts';
import { readGroups, readPending, readStreamEntry } from '../features/keys/reading/streams.ts';
import { decodeValue, downloadValue, encodeValue, readStored, readStrings } from '../features/keys/reading/values.ts';
import { watchKey } from '../features/keys/reading/watch.ts';
import { handle } from './handle.ts';

const { keys } = handle;

export const keysHandlers = {
  browse: keys.browse.handler(({ input, context, signal }) => context.listings.browse(input, signal)),
  stop: keys.stop.handler(({ input, context }) => context.listings.get(input.listing).stop()),
  arrange: keys.arrange.handler(({ input, context }) =>
    context.listings.get(input.listing).arrange(input.arrangement, input.latest),
  ),
  locate: keys.locate.handler(({ input, context }) => context.listings.get(input.listing).locate(input.key)),
  rows: keys.rows.handler(({ input, context }) => context.listings.get(input.listing).rows(input.page)),

  watch: keys.watch.handler(({ input, context, signal }) => watchKey(context.sources, input, signal)),
  entries: keys.entries.handler(({ input, context, signal }) => readEntries(context.redis, input, signal)),
  value: keys.value.handler(({ input, context }) => readStored(context.redis, input)),
  download: keys.download.handler(({ input, context }) => downloadValue(context.redis, input)),
  strings: keys.strings.handler(({ input, context }) => readStrings(context.redis, input.keys)),
  streamEntry: keys.streamEntry.handler(({ input, context }) => readStreamEntry(context.redis, input.key, input.id)),
  groups: keys.groups.handler(({ input, context }) => readGroups(context.redis, input.key)),
  pending: keys.pending.handler(({ input, context }) => readPending(context.redis, input)),

  decode: keys.decode.handler(({ input }) => decodeValue(input.bytes, input.encoding)),
  encode: keys.encode.handler(({ input }) => encodeValue(input.text, input.encoding, input.before)),

  edit: keys.edit.handler(({ input, context }) => editKey(context.workspace, input.edit, input.agreed)),
  setStrings: keys.setStrings.handler(({ input, context }) => setStrings(context.workspace, input)),

  planDelete: keys.planDelete.handler(async ({ input, context, signal }) =>
    context.plans.preview(planDelete(context.workspace, await selected(context, input.selection, signal))),
  ),
  deleteChanged: keys.deleteChanged.handler(({ input, context }) => deleteChanged(context.plans.get(input.plan).plan)),
  planExpiry: keys.planExpiry.handler(async ({ input, context, signal }) =>
    context.plans.preview(
      planExpiry(context.workspace, await selected(context, input.selection, signal), input.expiry),
    ),
  ),
  export: keys.export.handler(async ({ input, context, signal }) =>
    exportKeys(context.workspace, await selected(context, input.selection, signal), input.format),
  ),
  upload: keys.upload.handler(({ input, context }) => context.uploads.add(input.upload, input.text)),
  planImport: keys.planImport.handler(({ input, context, signal }) =>
    context.plans.preview(planImport(context.workspace, context.uploads.take(input.upload), input, signal)),
  ),
};
