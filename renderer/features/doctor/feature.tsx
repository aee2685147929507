import { Box } from '@mantine/core';
import { Stethoscope } from 'lucide-react';
import { create } from 'zustand';
import type { Feature } from '../../app/features.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { Report } from './Report.tsx';
import { t } from './text.ts';

const useOpened = create(() => false);
const open = () => useOpened.setState(true);
const close = () => useOpened.setState(false);

function AtFootOfSideBar() {
  return (
    <Box mt="auto" pt="sm" display="grid" style={{ order: 1 }}>
      <SideBarItem quiet icon={Stethoscope} label={t('title')} onClick={open} />
    </Box>
  );
}

function ReportDialog() {
  return (
    <Dialog opened={useOpened()} onClose={close} title={t('title')} size={760}>
      <Report onLeave={close} />
    </Dialog>
  );
}

export const feature: Feature = {
  commands: () => [{ id: 'doctor', label: t('command'), keywords: 'doctor rights', icon: Stethoscope, run: open }],
  slots: { underMappings: AtFootOfSideBar, inWorkspace: ReportDialog },
};
