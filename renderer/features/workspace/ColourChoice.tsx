import { Group } from '@mantine/core';
import { Check } from 'lucide-react';
import { useId } from 'react';
import { COLORS, type WorkspaceColor } from '../../../shared/settings/connection.ts';
import { t } from './text.ts';
import classes from './workspace.module.css';

/** Dark enough for white text in either scheme. */
const SHADES: Record<WorkspaceColor, string> = {
  red: '#c92a2a',
  orange: '#c2410c',
  yellow: '#946c00',
  green: '#237a36',
  teal: '#0b7285',
  blue: '#1c64c4',
  violet: '#6741d9',
  pink: '#c2255c',
};

export const shadeOf = (color: WorkspaceColor | undefined): string | undefined => color && SHADES[color];

interface Props {
  value: WorkspaceColor | undefined;
  onChange(color: WorkspaceColor | undefined): void;
}

export function ColourChoice({ value, onChange }: Props) {
  const group = useId();
  return (
    <Group gap={5} h={30} wrap="nowrap" role="radiogroup" aria-label={t('colour')}>
      {[undefined, ...COLORS].map((color) => {
        const name = t(`colours.${color ?? 'none'}`);
        return (
          <label key={name} className={classes.swatch} title={name} style={{ background: shadeOf(color) }}>
            <input
              type="radio"
              name={group}
              aria-label={name}
              checked={color === value}
              onChange={() => onChange(color)}
            />
            {color === value && <Check size={12} strokeWidth={3} color={color ? 'white' : 'var(--kr-dim)'} />}
          </label>
        );
      })}
    </Group>
  );
}
