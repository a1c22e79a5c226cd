import { Option } from 'commander';
import { PRESETS } from '../lint/rule.ts';

export function presetOption(purpose: string): Option {
  return new Option('--preset <name>', `${purpose} (default: the config's, or strict)`).choices(PRESETS);
}
