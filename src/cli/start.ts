#!/usr/bin/env node
import { useCodeCache } from './code-cache.ts';

/** The build calls this. */
export const saveBytecode = useCodeCache();

void import('./main.ts');
