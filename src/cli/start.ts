#!/usr/bin/env node
import { useCodeCache } from './code-cache.ts';

/** The build saves their bytecode. */
export const scripts = useCodeCache();

void import('./main.ts');
