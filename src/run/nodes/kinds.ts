// What the rest of the runner asks about a node's type.
import { BASE, type WorkflowNode } from '../../export/workflow.ts';

export const isEditFields = ({ type }: WorkflowNode): boolean => type === `${BASE}set`;
export const isCode = ({ type }: WorkflowNode): boolean => type === `${BASE}code`;
export const isNoOperation = ({ type }: WorkflowNode): boolean => type === `${BASE}noOp`;
export const isDataTable = ({ type }: WorkflowNode): boolean => type === `${BASE}dataTable`;
