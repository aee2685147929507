import { BookOpen, FileCode, SquareTerminal } from 'lucide-react';
import { RECIPE_NAMES } from '../../../shared/recipes/index.ts';
import type { Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { TabbedScreen } from '../../app/TabbedScreen.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { Lua } from './Lua.tsx';
import { Prompt } from './Prompt.tsx';
import { Recipes } from './Recipes.tsx';
import { t as recipeText } from './recipe-text.ts';
import { useConsole } from './store.tsx';
import { Transcript } from './Transcript.tsx';
import { t } from './text.ts';

function Commands() {
  const runs = useConsole((state) => state.commands);
  const empty = <EmptyState icon={SquareTerminal} {...t.withAdvice('empty')} />;
  return (
    <>
      <Transcript runs={runs} empty={empty} />
      <Prompt />
    </>
  );
}

const tabs = [
  { id: 'commands', label: t('tabs.commands'), component: Commands },
  { id: 'lua', label: t('tabs.lua'), component: Lua },
  { id: 'recipes', label: t('tabs.recipes'), component: Recipes },
];

function ConsoleScreen() {
  const detail = t(useOpenWorkspace().redis.readOnly ? 'readOnly' : 'detail');
  return <TabbedScreen screen="console" title={t('title')} detail={detail} tabs={tabs} />;
}

export const feature: Feature = {
  screen: { id: 'console', component: ConsoleScreen },
  commands: () => [
    { id: 'lua', label: t('open.lua'), icon: FileCode, run: () => navigate('console', { tab: 'lua' }) },
    ...RECIPE_NAMES.map((recipe) => ({
      id: `recipe ${recipe}`,
      label: t('open.recipe', { name: recipeText(`${recipe}.name`) }),
      icon: BookOpen,
      run: () => navigate('console', { tab: 'recipes', recipe }),
    })),
  ],
};
