import { BASE, LANGCHAIN } from '../../export/workflow.ts';

/**
 * What running a node does beyond its own items:
 * nothing, `store` in n8n's own Data Tables, `read` an outside system, call a `model`, or `act` outside n8n.
 */
export type EffectKind = 'none' | 'store' | 'read' | 'model' | 'act';

/** A table from lists of words, which is how several hundred names stay readable. */
export function effectTable(
  lists: Partial<Record<EffectKind, string>>,
  prefix = '',
): Map<string, EffectKind> {
  const table = new Map<string, EffectKind>();
  for (const [kind, list] of Object.entries(lists)) {
    for (const word of list.trim().split(/\s+/)) table.set(prefix + word, kind as EffectKind);
  }
  return table;
}

const CORE = {
  none: `aggregate aiTransform code compareDatasets compression convertToFile crypto dateTime debugHelper
    dynamicCredentialCheck e2eTest editImage executionData extractFromFile filter form function functionItem html
    htmlExtract iCal if itemLists jwt limit markdown merge moveBinaryData n8nTrainingCustomerDatastore
    n8nTrainingCustomerMessenger noOp readPDF removeDuplicates renameKeys set simulate sort splitInBatches splitOut
    spreadsheetFile stickyNote stopAndError summarize switch timeSaved totp wait xml`,
  read: `quickChart readBinaryFile readBinaryFiles rssFeedRead`,
  model: `mistralAi openAi`,
  act: `amqp emailSend executeCommand executeWorkflow graphql httpRequest kafka mailgun messageAnAgent mqtt
    respondToWebhook uproc writeBinaryFile`,
};

const AI = {
  none: `code documentBinaryInputLoader documentDefaultDataLoader documentJsonInputLoader guardrails
    memoryBufferWindow memoryChatRetriever memoryManager modelSelector outputParserAutofixing outputParserItemList
    outputParserStructured retrieverContextualCompression retrieverMultiQuery retrieverVectorStore
    textSplitterCharacterTextSplitter textSplitterRecursiveCharacterTextSplitter textSplitterTokenSplitter
    toolCalculator toolCode toolExecutor toolThink toolVectorStore vectorStoreInMemory vectorStoreInMemoryInsert
    vectorStoreInMemoryLoad`,
  read: `documentGithubLoader toolSearXng toolSerpApi toolWikipedia toolWolframAlpha vectorStorePineconeLoad
    vectorStoreSupabaseLoad vectorStoreZepLoad`,
  model: `agent agentTool chainLlm chainRetrievalQa chainSummarization embeddingsAwsBedrock embeddingsAzureOpenAi
    embeddingsCohere embeddingsGoogleGemini embeddingsGoogleVertex embeddingsHuggingFaceInference embeddingsLemonade
    embeddingsMistralCloud embeddingsNvidia embeddingsOllama embeddingsOpenAi embeddingsOracleDb informationExtractor
    lmChatAlibabaCloud lmChatAnthropic lmChatAwsBedrock lmChatAzureOpenAi lmChatCohere lmChatDatabricks lmChatDeepSeek
    lmChatGoogleGemini lmChatGoogleVertex lmChatGroq lmChatLemonade lmChatMinimax lmChatMistralCloud lmChatMoonshot
    lmChatNvidia lmChatOllama lmChatOpenAi lmChatOpenRouter lmChatVercelAiGateway lmChatXAiGrok lmCohere lmLemonade
    lmOllama lmOpenAi lmOpenHuggingFaceInference openAiAssistant rerankerCohere sentimentAnalysis textClassifier`,
  act: `chat mcpClient mcpClientTool mcpRegistryClientTool memoryMongoDbChat memoryMotorhead memoryPostgresChat
    memoryRedisChat memoryXata memoryZep retrieverWorkflow toolHttpRequest toolWorkflow vectorStorePineconeInsert
    vectorStoreSupabaseInsert vectorStoreZepInsert`,
};

/** The types that have no operations, or whose operations all have one effect. */
export const TYPE_EFFECTS: ReadonlyMap<string, EffectKind> = new Map([
  ...effectTable(CORE, BASE),
  ...effectTable(AI, LANGCHAIN),
]);
