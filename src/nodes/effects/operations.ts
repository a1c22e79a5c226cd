import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { effectTable, type EffectKind } from './types.ts';

/** What an operation does, by its name. A name that is missing here is unknown, never assumed to be safe. */
const BY_NAME = effectTable({
  model: `classify createContextualized createEmbedding createResponse deepResearch imageToVideo improve message
    queryEndpoint response templatize textToSpeech textToVideo transcribe`,
  read: `5DayForecast administrators aggregate analyze analyzeComment analyzeExpense analyzeSentiment
    autocomplete availability candlestick changelog check collaborator color colors company compare context
    count currentlyPlaying currentWeather customFields data detectDominantLanguage detectEntities
    detectSentiment domainSearch download downloadFile emailFinder emailVerifier enrich enrichLead
    enrichPerson exchangeRate exist expand expandURL fetchRequest find font get GET getActivity getAlbums
    getAll getAllColumns getAllReplies getAllRows getAllViewColumns getAllViewRows getArchived
    getAttachment getAudioFeatures getBalances getByColumnValue getByEmail getById getByOrderId
    getByProductId getCards getCatalog getCategories getCheckItem getChildren getCollaborators getColumn
    getColumns getComments getContent getCredits getCurrencies getCustomAttributes getDelegatee getDetails
    getDiff getErroLogs getFactor getFactorHistorical getFields getFileInfo getFollowingArtists
    getFreeSlots getFunction getGroups getHistoricalScore getIndex getInsights getIssues getKudos getLabels
    getLaps getLicense getLikedTracks getLiveView getLogbookEntries getLogs getMany getManyByLabel
    getManyScheduled getMarkdown getMembers getMessage getMetadata getMetrics getMime getNewReleases
    getOrganizations getOutput getPaginated getPatch getPermalink getPosts getPresence getProfile
    getPublicURL getPullRequests getQueryResults getReadiness getRecentlyCreated getRecentlyCreatedUpdated
    getRecentlyModified getRelatedArtists getRelatedData getReport getRepositories getResult getRow getRows
    getSchedule getSchema getScore getScorecard getScorePlan getScreenshot getSelf getSetting getSleep
    getSlides getSpace getStatement getStats getStatus getStreams getSubscribed getSubscriptions getSummary
    getSynonyms getTable getThreads getThumbnail getTimeEstimates getTimeline getTopTracks getTracks
    getUsage getUserIssues getUserPlaylists getUsers getValidation getVersion getVersions getVolume
    getZones history imageMetadata industry info instagramProfile isAvailable keys list listCatalogs
    listConfig listDirectory listFunctions listIndexes listPopularPaths listReferrers listSearchIndexes
    listStores listTables listVolumes llen log logo lookup lookupByEmail market marketChart me mediaUrlGet
    member members messages metadata pdf pdfUrl predict preview price properties qrCode query queryIndex
    read readRows recentlyPlayed record records reflog replies report resultData retrieve retrieve-as-tool
    scrape screenshot search searchByDomain searchUser select seo spotifyArtistProfile statistics stats
    status takeScreenshot ticker transitions translate users validateEmail waitForDownload`,
  act: `activate add addAttachment addComment addConfig addContact addGroup addLabel addLabels addLink
    addNewDatasource addNote addRow addSongToQueue addSubscriber addTable addTags addTask addToCampaign
    addToGroup addUpdate addUser addWorksheet alias answerInlineQuery answerQuery append appendOrUpdate
    approve archive autoDispatch ban batchCreate batchDelete batchUpdate bookAppointment call cancel
    cancelGithub cancelQuietDown cancelStepDown changeColumnValue changeMultipleColumnValues changeStatus
    clear click clone close commit complete completedCheckItems convertToRange copy create createAll
    createByDuration createByStartEnd createCatalog createCheckItem createComment createDirectory
    createFromText createFunction createIndex createMessage createNote createOrGet createRecord createRow
    createSearchIndex createStore createTable createVolume deactivate deactive delete DELETE deleteAlert
    deleteAssistant deleteAttachment deleteCase deleteCatalog deleteChannel deleteCheckItem deleteComment
    deleteDirectory deleteDrive deleteExternal deleteFile deleteFolder deleteFunction deleteItem deleteJob
    deleteLog deleteMeeting deleteMessage deleteObservable deletePage deleteRecord deleteReport deleteRow
    deleteScheduled deleteSpreadsheet deleteStore deleteTable deleteTask deleteUser deleteViewRow
    deleteVolume deleteWorkbook deleteWorksheet disable disapprove dispatch dispatchAndWait dropSearchIndex
    duplicate edit editComment editContactPoint editDoNotContactList editMessageText email enable event
    execute executeAnalyzer executeMessageQuery executeQuery executeResponder exit fetch fill
    findOneAndReplace findOneAndUpdate generate hover incr insert install invite invoke join kick launch
    launchSync leave like link load lock make markAsRead markAsUnread matchPayment mediaDelete mediaUpload
    merge move mute nextSong notify open page pause perform performscript pinChatMessage pop post POST
    postEphemeral postMessage previousSong promote publish pull push pushButton pushTags pushViewButton
    quickAdd quietDown rate react recover redeploy refresh register reinvite remove removeFirst
    removeFromGroup removeGroup removeLabel removeLabels removeTags rename renew reopen replaceText
    replicate reply reschedule resend reset resolve restart restartTime restore resubscribe resume retryAll
    retryOne retweet roleAdd roleRemove run safeExit safeRestart save schedule screen scroll send
    sendAndWait sendAnimation sendAudio sendChatAction sendDocument sendEmail sendHtml sendLegacy
    sendLocation sendMediaGroup sendMessage sendMessageDraft sendPhoto sendPrivate sendRichMessage
    sendRichMessageDraft sendSticker sendStream sendTemplate sendVideo set setCustomField setDescription
    setOutputs setPurpose setTitle setTopic setValidation share ship shortCircuit shorten snapshot
    softDeleteMessage source start startConversation startMusic stepDown stop stopTime submit switchBranch
    tag terminate timeout track trackAnonymous trash trigger triggerParams type unarchive unban uncle
    undoSoftDeleteMessage unlink unlock unpinChatMessage unpublish unsubscribe untrash update updateCatalog
    updateCheckItem updateFile updateGroups updateMarkdown updateMembers updateNote updateProfile
    updateSearchIndex updateTask updateUsers updateViewRow upload uploadBanner uploadFile uploadToStore
    upsert userSetup void volume write`,
});

const MODEL_PROVIDER = effectTable({ model: 'analyze edit generate translate' });
const VECTOR_STORE = effectTable({ read: 'load' });

/** The types where a name means something else. */
const BY_TYPE = new Map([
  [
    `${BASE}dataTable`,
    effectTable({
      none: 'get list rowExists rowNotExists',
      store: 'clear create delete deleteRows insert update upsert',
    }),
  ],
  [`${BASE}evaluation`, effectTable({ none: 'checkIfEvaluating setInputs setMetrics' })],
  [`${BASE}perplexity`, effectTable({ model: 'complete' })],
  [`${BASE}theHiveProject`, effectTable({ act: 'status' })],
  [`${BASE}trello`, effectTable({ read: 'completedCheckItems' })],
  ...['alibabaCloud', 'anthropic', 'googleGemini', 'minimax', 'moonshot', 'ollama', 'openAi'].map(
    (provider) => [LANGCHAIN + provider, MODEL_PROVIDER] as const,
  ),
]);

const isVectorStore = (type: string): boolean => type.startsWith(LANGCHAIN) && /vectorStore/i.test(type);

const SELECTORS = new Map([
  [`${BASE}facebookGraphApi`, 'httpRequestMethod'],
  [`${BASE}filemaker`, 'action'],
]);

/** The parameter that chooses what a node of this type does. */
export function operationParameter(type: string): string {
  return SELECTORS.get(type) ?? (isVectorStore(type) ? 'mode' : 'operation');
}

export function operationEffect(type: string, operation: string): EffectKind | undefined {
  const own = BY_TYPE.get(type) ?? (isVectorStore(type) ? VECTOR_STORE : undefined);
  return own?.get(operation) ?? BY_NAME.get(operation);
}
