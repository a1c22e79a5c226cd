import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import type { Session } from './session.ts';

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly input: Shape;
  /** It changes neither the draft nor a file. */
  readonly readOnly?: true;
  readonly writesFile?: true;
  answer(input: z.infer<z.ZodObject<Shape>>, session: Session): string | Promise<string>;
}

/** Gives `answer` the types of `input`. */
export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition;
}

export const jsonObject = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
