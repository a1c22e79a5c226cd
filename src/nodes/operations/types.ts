import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { table, type Meaning } from './table.ts';

const CORE = {
  none: `aggregate aiTransform code compareDatasets compression convertToFile crypto dateTime debugHelper
    dynamicCredentialCheck e2eTest editImage executionData extractFromFile filter form function functionItem html
    htmlExtract iCal if itemLists jwt limit markdown merge moveBinaryData n8nTrainingCustomerDatastore
    n8nTrainingCustomerMessenger noOp readPDF removeDuplicates renameKeys set simulate sort splitInBatches splitOut
    spreadsheetFile stickyNote stopAndError summarize switch timeSaved totp wait xml`,
  read: `quickChart readBinaryFile readBinaryFiles rssFeedRead`,
  model: `mistralAi openAi`,
  send: `amqp emailSend kafka mailgun mqtt respondToWebhook`,
  execute: `executeCommand`,
  overwrite: `writeBinaryFile`,
  other: `executeWorkflow graphql httpRequest messageAnAgent uproc`,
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
    embeddingsCohere embeddingsDatabricks embeddingsGoogleGemini embeddingsGoogleVertex
    embeddingsHuggingFaceInference embeddingsLemonade
    embeddingsMistralCloud embeddingsNvidia embeddingsOllama embeddingsOpenAi embeddingsOracleDb informationExtractor
    lmChatAlibabaCloud lmChatAnthropic lmChatAwsBedrock lmChatAzureOpenAi lmChatCohere lmChatDatabricks lmChatDeepSeek
    lmChatGoogleGemini lmChatGoogleVertex lmChatGroq lmChatLemonade lmChatMinimax lmChatMistralCloud lmChatMoonshot
    lmChatNvidia lmChatOllama lmChatOpenAi lmChatOpenRouter lmChatVercelAiGateway lmChatXAiGrok lmCohere lmLemonade
    lmOllama lmOpenAi lmOpenHuggingFaceInference openAiAssistant rerankerCohere sentimentAnalysis textClassifier`,
  send: `chat`,
  add: `memoryMongoDbChat memoryMotorhead memoryPostgresChat memoryRedisChat memoryXata memoryZep
    vectorStorePineconeInsert vectorStoreSupabaseInsert vectorStoreZepInsert`,
  other: `mcpClient mcpClientTool mcpRegistryClientTool retrieverWorkflow toolHttpRequest toolWorkflow`,
};

/** The types that have no operations, or whose operations all have one effect. */
export const TYPE_EFFECTS: ReadonlyMap<string, Meaning> = new Map([
  ...table(CORE, BASE),
  ...table(AI, LANGCHAIN),
]);
