import { deleteChanged } from '../features/keys/bulk/delete-changed.ts';
import { exportKeys } from '../features/keys/bulk/export.ts';
import { addUpload, planImport } from '../features/keys/bulk/import.ts';
import { planDelete, planExpiry } from '../features/keys/bulk/plans.ts';
import { editKey } from '../features/keys/editing/edit.ts';
import { setStrings } from '../features/keys/editing/set-strings.ts';
import { browse, listingOf } from '../features/keys/listing/listings.ts';
import { decodeValue, encodeValue } from '../features/keys/reading/decoded.ts';
import { readEntries } from '../features/keys/reading/entries.ts';
import { readGroups, readPending, readStreamEntry } from '../features/keys/reading/streams.ts';
import { downloadValue, readStored, readStrings } from '../features/keys/reading/values.ts';
import { watchKey } from '../features/keys/reading/watch.ts';
import { handle } from './handle.ts';
import { heldPlan, previewPlan } from './held-plans.ts';

const keys = handle.keys.use(({ context: { session }, next }) =>
  next({ context: { workspace: session.workspace, redis: session.workspace.redis } }),
);

export const keysHandlers = {
  browse: keys.browse.handler(({ input, context, signal }) => browse(context.workspace, input, signal)),
  stop: keys.stop.handler(({ input, context }) => listingOf(context.workspace, input.listing).stop()),
  arrange: keys.arrange.handler(({ input, context }) =>
    listingOf(context.workspace, input.listing).arrange(input.arrangement, input.latest),
  ),
  locate: keys.locate.handler(({ input, context }) => listingOf(context.workspace, input.listing).locate(input.key)),
  rows: keys.rows.handler(({ input, context }) => listingOf(context.workspace, input.listing).rows(input.page)),

  watch: keys.watch.handler(({ input, context, signal }) => watchKey(context.workspace, input, signal)),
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

  planDelete: keys.planDelete.handler(({ input, context, signal }) =>
    previewPlan(planDelete(context.workspace, input.selection, signal)),
  ),
  deleteChanged: keys.deleteChanged.handler(({ input, context }) =>
    deleteChanged(heldPlan(context.workspace, input.plan).plan),
  ),
  planExpiry: keys.planExpiry.handler(({ input, context, signal }) =>
    previewPlan(planExpiry(context.workspace, input.selection, input.expiry, signal)),
  ),
  export: keys.export.handler(({ input, context, signal }) =>
    exportKeys(context.workspace, input.selection, input.format, signal),
  ),
  upload: keys.upload.handler(({ input, context }) => addUpload(context.workspace, input.upload, input.text)),
  planImport: keys.planImport.handler(({ input, context, signal }) =>
    previewPlan(planImport(context.workspace, input, signal)),
  ),
};
