import { useHotkeys } from '@mantine/hooks';
import { SideBarItem } from '../ui/SideBarItem.tsx';
import { BackendNote } from './BackendNote.tsx';
import { Boundary } from './Boundary.tsx';
import classes from './Frame.module.css';
import logo from './logo.svg';
import { navigate, useNavigation } from './navigation.ts';
import { Slot } from './Slot.tsx';
import { listScreens } from './screens.ts';
import { t } from './text.ts';

export function Frame() {
  const screens = listScreens();
  const wanted = useNavigation(({ screen }) => screen);
  const current = screens.find(({ id }) => id === wanted) ?? screens[0];
  useHotkeys(
    screens.map(({ id }, place) => [`mod+${place + 1}`, () => navigate(id)]),
    [],
    true,
  );

  return (
    <div className={classes.frame}>
      <header className={classes.topBar}>
        <div className={classes.brand}>
          <img src={logo} alt="" width={18} height={18} />
          {t('name')}
        </div>
        <Slot name="topBar" />
      </header>
      <div className={classes.banner}>
        <BackendNote />
        <Slot name="banner" />
      </div>
      <nav className={classes.sideBar} aria-label={t('navigation')}>
        {screens.map(({ id, label, icon, badge: Badge }) => (
          <SideBarItem key={id} label={label} icon={icon} current={id === current?.id} onClick={() => navigate(id)}>
            {Badge && <Badge />}
          </SideBarItem>
        ))}
        <Slot name="sideBar" />
        <Slot name="underMappings" />
      </nav>
      <main className={classes.screen}>
        {current && (
          <Boundary key={current.id}>
            <current.component />
          </Boundary>
        )}
      </main>
      <footer className={classes.statusBar}>
        <Slot name="statusBar" />
      </footer>
      <Slot name="inWorkspace" />
    </div>
  );
}
