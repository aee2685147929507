import { type CSSVariablesResolver, createTheme } from '@mantine/core';
import { t } from '../ui/text.ts';

const COMPACT = [
  'Autocomplete',
  'Checkbox',
  'CheckboxGroup',
  'Chip',
  'FileInput',
  'Input',
  'InputWrapper',
  'MultiSelect',
  'NativeSelect',
  'NumberInput',
  'PasswordInput',
  'Radio',
  'RadioGroup',
  'SegmentedControl',
  'Select',
  'TagsInput',
  'Textarea',
  'TextInput',
];

const dialog = { closeButtonProps: { 'aria-label': t('close') }, overlayProps: { backgroundOpacity: 0.45 } };

/** The bundled fonts have no Hangul. These come with macOS, Windows and most Linux systems. */
const HANGUL = '"Apple SD Gothic Neo", "Malgun Gothic", "Noto Sans CJK KR", "Noto Sans KR"';

export const theme = createTheme({
  fontFamily: `"Inter Variable", ${HANGUL}, system-ui, sans-serif`,
  fontFamilyMonospace: `"JetBrains Mono Variable", ${HANGUL}, ui-monospace, monospace`,
  fontSizes: { xs: '12px', sm: '13px', md: '13px', lg: '15px', xl: '18px' },
  spacing: { xs: '8px', sm: '12px', md: '16px', lg: '20px', xl: '32px' },
  headings: {
    fontWeight: '620',
    sizes: { h1: { fontSize: '17px' }, h2: { fontSize: '14px' }, h3: { fontSize: '13px' }, h4: { fontSize: '13px' } },
  },
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  primaryColor: 'brand',
  primaryShade: 7,
  colors: {
    brand: [
      '#edf2ff',
      '#dbe4ff',
      '#b8caff',
      '#a1bbff',
      '#8aabff',
      '#5c87f7',
      '#4273f0',
      '#3563e2',
      '#2856d0',
      '#1f45ab',
    ],
    red: ['#fdeeee', '#ffdcdd', '#ffbfc1', '#ffa1a4', '#ff8589', '#f2666c', '#e04850', '#cb2f3b', '#bb2532', '#9c1c28'],
    dark: [
      '#e4e7ec',
      '#c0c6d0',
      '#98a1b0',
      '#6f7888',
      '#39404d',
      '#282d37',
      '#1d2129',
      '#171a20',
      '#101216',
      '#0b0d10',
    ],
  },
  components: {
    ...Object.fromEntries(COMPACT.map((name) => [name, { defaultProps: { size: 'xs' } }])),
    Button: { defaultProps: { size: 'xs', variant: 'default' } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Badge: { defaultProps: { variant: 'default', radius: 'sm' } },
    Switch: { defaultProps: { size: 'xs', withThumbIndicator: false } },
    Loader: { defaultProps: { size: 'sm' } },
    Tooltip: { defaultProps: { openDelay: 400, multiline: true, maw: 360, fz: 'xs' } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { ...dialog, centered: true, radius: 10 } },
    // The top bar is the window's only banner.
    ModalHeader: { defaultProps: { role: 'none' } },
    DrawerHeader: { defaultProps: { role: 'none' } },
    Drawer: { defaultProps: { ...dialog, position: 'right' } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: dialog.closeButtonProps } },
  },
});

/** Mantine's own parts take their colours from theme.css. */
const colours = {
  '--mantine-color-body': 'var(--kr-bg)',
  '--mantine-color-text': 'var(--kr-text)',
  '--mantine-color-dimmed': 'var(--kr-dim)',
  '--mantine-color-placeholder': 'var(--kr-dim)',
  '--mantine-color-error': 'var(--kr-danger)',
  '--mantine-color-anchor': 'var(--kr-accent)',
  '--mantine-color-default': 'var(--kr-raised)',
  '--mantine-color-default-hover': 'var(--kr-hover)',
  '--mantine-color-default-color': 'var(--kr-text)',
  '--mantine-color-default-border': 'var(--kr-border-strong)',
  '--mantine-color-red-text': 'var(--kr-danger)',
  '--mantine-color-green-text': 'var(--kr-ok)',
  '--mantine-color-yellow-text': 'var(--kr-warn)',
};

export const cssVariables: CSSVariablesResolver = () => ({ variables: {}, light: colours, dark: colours });
