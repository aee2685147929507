import { Text } from '@mantine/core';
import { Value } from './Value.tsx';

/** A key, with the field or member where the record is one. */
export function RecordName({ name, member }: { name: string; member?: string }) {
  return (
    <>
      <Value value={name} />
      {member !== undefined && (
        <>
          <Text span c="dimmed">
            {' › '}
          </Text>
          <Value value={member} />
        </>
      )}
    </>
  );
}
