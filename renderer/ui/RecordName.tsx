import { Text } from '@mantine/core';
import classes from './ui.module.css';
import { Value } from './Value.tsx';

/** A key, with the field or member where the record is one. Short of room it loses its start, as keys differ at the end. */
export function RecordName({ name, member }: { name: string; member?: string }) {
  return (
    <span className={classes.name} title={member === undefined ? name : `${name} › ${member}`}>
      <bdi dir="ltr">
        <Value value={name} />
        {member !== undefined && (
          <>
            <Text span c="dimmed">
              {' › '}
            </Text>
            <Value value={member} />
          </>
        )}
      </bdi>
    </span>
  );
}
