// What the rest of the runner asks about a node's type.
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';

export const isEditFields = ({ type }: WorkflowNode): boolean => type === `${BASE}set`;
export const isCode = ({ type }: WorkflowNode): boolean => type === `${BASE}code`;
export const isNoOperation = ({ type }: WorkflowNode): boolean => type === `${BASE}noOp`;
export const isDataTable = ({ type }: WorkflowNode): boolean => type === `${BASE}dataTable`;
export const isWait = ({ type }: WorkflowNode): boolean => type === `${BASE}wait`;
export const isAgent = ({ type }: WorkflowNode): boolean => type === `${LANGCHAIN}agent`;
