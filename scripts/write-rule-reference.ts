import { writeFileSync } from 'node:fs';
import { ruleReference } from './rule-reference.js';

writeFileSync(new URL('../docs/rules.md', import.meta.url), ruleReference());
