import { Tabs } from '@mantine/core';
import type { ComponentType, ReactNode } from 'react';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import classes from './Frame.module.css';
import { navigate, useParams } from './navigation.ts';
import { Boundary } from './Slot.tsx';

export interface Tab {
  id: string;
  label: string;
  component: ComponentType;
  badge?: ComponentType;
}

interface Props {
  screen: 'console' | 'activity';
  title: string;
  detail?: ReactNode;
  tabs: Tab[];
}

/** A screen whose `tab` parameter chooses what fills it. */
export function TabbedScreen({ screen, title, detail, tabs }: Props) {
  const wanted = useParams(screen).tab;
  const current = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  return (
    <Tabs
      className="fill"
      display="flex"
      value={current?.id}
      onChange={(tab) => navigate(screen, { tab: tab ?? undefined })}
    >
      <ScreenHeader title={title} detail={detail}>
        <Tabs.List className={classes.tabs} aria-label={title}>
          {tabs.map(({ id, label, badge: Badge }) => (
            <Tabs.Tab key={id} value={id}>
              {label}
              {Badge && <Badge />}
            </Tabs.Tab>
          ))}
        </Tabs.List>
      </ScreenHeader>
      {current && (
        <Tabs.Panel key={current.id} value={current.id} className="fill">
          <Boundary>
            <current.component />
          </Boundary>
        </Tabs.Panel>
      )}
    </Tabs>
  );
}
