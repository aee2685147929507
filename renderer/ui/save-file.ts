/** Offers text or bytes, whole or streamed, as a download. Nothing is saved if the stream fails. */
export async function saveFile(name: string, content: BlobPart | AsyncIterable<BlobPart>): Promise<void> {
  const parts: BlobPart[] = [];
  if (typeof content === 'object' && Symbol.asyncIterator in content) {
    for await (const part of content) parts.push(new Blob([part]));
  } else parts.push(content);

  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
