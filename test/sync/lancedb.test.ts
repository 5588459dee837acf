import { defineStoreTests } from './store-suite.ts';
import { createLanceTarget } from './support.ts';

defineStoreTests(createLanceTarget);
