import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/inter/wght-italic.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import '@mantine/core/styles.layer.css';
import '@mantine/notifications/styles.layer.css';
import './app/theme.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { type Feature, register } from './app/features.ts';
import { leaveKeysToInputMethod } from './ui/composition.ts';
import { language } from './ui/language.ts';
import { guardPage } from './ui/unsaved.ts';

document.documentElement.lang = language;
leaveKeysToInputMethod();
guardPage();
register(Object.values(import.meta.glob<Feature>('./features/*/feature.{ts,tsx}', { eager: true, import: 'feature' })));

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
