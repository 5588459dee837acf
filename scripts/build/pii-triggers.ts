// Writes the table with which the kernel finds the lines that may contain personal data.
import { writeFileSync } from 'node:fs';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { PII_TRIGGERS } from './triggers/personal-data.ts';
import { compileTriggerTable } from './triggers/table.ts';

writeFileSync(getAssetUrl('pii-triggers.bin'), compileTriggerTable(PII_TRIGGERS));
