import module from 'node:module';
import { cachePath } from '../../workspace/node-host.ts';
import { limitHeapGrowth } from '../heap.ts';
import { hidePasswordsInProcessList } from './passwords.ts';

hidePasswordsInProcessList();
limitHeapGrowth();
// It serves only what is loaded after it. Node 20 has none.
module.enableCompileCache?.(cachePath('code'));
void import('./program.ts');
