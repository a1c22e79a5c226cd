import { core, own, PASSES_ON } from '../decoding/decoder.ts';
import { formAnswers, formFiles } from '../decoding/forms.ts';
import { canTimeOut } from '../decoding/questions.ts';
import { taintsFrom } from '../decoding/sources.ts';
import { withoutLogin } from './webhook.ts';

export default [
  ...core('formTrigger', (node) => ({
    trigger: { kind: 'form', openUnless: withoutLogin(node, 'Basic Auth') },
    output: own(formAnswers(node, (path) => taintsFrom(node, 'outsider', path))),
    files: formFiles(node),
  })),
  ...core('form', (node) => {
    if (node.parameters.operation === 'completion') return { ...PASSES_ON, responds: 'settings' };
    return {
      question: { resumesOnlyOnYes: false, canTimeOut: canTimeOut(node) },
      output: own(
        formAnswers(node, (path) => [...taintsFrom(node, 'answer'), ...taintsFrom(node, 'outsider', path)]),
      ),
      files: formFiles(node),
      count: 'one',
    };
  }),
];
