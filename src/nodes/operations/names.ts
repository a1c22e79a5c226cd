import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { table, type Meaning } from './table.ts';

/** What an operation does, by its name. A name that is missing here is unknown, never assumed to be safe. */
const BY_NAME = table({
  model: `classify createContextualized createEmbedding createResponse deepResearch imageToVideo improve
    message queryEndpoint response templatize textToSpeech textToVideo transcribe`,
  read: `5DayForecast administrators aggregate analyze analyzeComment analyzeExpense analyzeSentiment
    autocomplete availability candlestick changelog check collaborator color colors company compare context count
    currentlyPlaying currentWeather customFields data detectDominantLanguage detectEntities detectSentiment
    domainSearch download downloadFile emailFinder emailVerifier enrich enrichLead enrichPerson exchangeRate
    exist expand expandURL fetchRequest find font get GET getActivity getAlbums getAll getAllColumns
    getAllReplies getAllRows getAllViewColumns getAllViewRows getArchived getAttachment getAudioFeatures
    getBalances getByColumnValue getByEmail getById getByOrderId getByProductId getCards getCatalog getCategories
    getCheckItem getChildren getCollaborators getColumn getColumns getComments getContent getCredits
    getCurrencies getCustomAttributes getDelegatee getDetails getDiff getErroLogs getFactor getFactorHistorical
    getFields getFileInfo getFollowingArtists getFreeSlots getFunction getGroups getHistoricalScore getIndex
    getInsights getIssues getJob getKudos getLabels getLaps getLicense getLikedTracks getLiveView getLogbookEntries
    getLogs getMany getManyByLabel getManyScheduled getMarkdown getMembers getMessage getMetadata getMetrics
    getMime getNewReleases getOrganizations getOutput getPaginated getPatch getPermalink getPosts getPresence
    getProfile getPublicURL getPullRequests getQueryResults getReadiness getRecentlyCreated
    getRecentlyCreatedUpdated getRecentlyModified getRelatedArtists getRelatedData getReport getRepositories
    getResult getRow getRows getRun getRunOutput getSchedule getSchema getScore getScorecard getScorePlan getScreenshot getSelf
    getSetting getSleep getSlides getSpace getStatement getStats getStatus getStreams getSubscribed
    getSubscriptions getSummary getSynonyms getTable getThreads getThumbnail getTimeEstimates getTimeline
    getTopTracks getTracks getUsage getUserIssues getUserPlaylists getUsers getValidation getVersion getVersions
    getVolume getZones history imageMetadata industry info instagramProfile isAvailable keys list listCatalogs
    listConfig listDirectory listFunctions listIndexes listPopularPaths listReferrers listSearchIndexes
    listStores listTables listVolumes llen log logo lookup lookupByEmail market marketChart me mediaUrlGet member
    members messages metadata pdf pdfUrl predict preview price properties qrCode query queryIndex read readRows
    recentlyPlayed record records reflog replies report resultData retrieve retrieve-as-tool scrape screenshot
    search searchByDomain searchUser select seo spotifyArtistProfile statistics stats status takeScreenshot
    ticker transitions translate users validateEmail waitForDownload`,
  send: `answerInlineQuery answerQuery autoDispatch createMessage editMessageText email invite make notify
    post postEphemeral postMessage reinvite reply resend schedule send sendAndWait sendAnimation sendAudio
    sendDocument sendEmail sendHtml sendLegacy sendLocation sendMediaGroup sendMessage sendMessageDraft sendPhoto
    sendPrivate sendRichMessage sendRichMessageDraft sendSticker sendStream sendTemplate sendVideo share`,
  publish: `publish retweet uploadBanner`,
  pay: `uncle`,
  delete: `archive ban cancel cancelGithub clear delete DELETE deleteAlert deleteAssistant deleteAttachment
    deleteCase deleteCatalog deleteChannel deleteCheckItem deleteComment deleteDirectory deleteDrive
    deleteExternal deleteFile deleteFolder deleteFunction deleteItem deleteJob deleteLog deleteMeeting
    deleteMessage deleteObservable deletePage deleteRecord deleteReport deleteRow deleteScheduled
    deleteSpreadsheet deleteStore deleteTable deleteTask deleteUser deleteViewRow deleteVolume deleteWorkbook
    deleteWorksheet dropSearchIndex kick mediaDelete pop remove removeFirst removeFromGroup removeGroup
    softDeleteMessage trash unpublish void`,
  execute: `call click dispatch dispatchAndWait execute executeAnalyzer executeMessageQuery executeQuery
    executeResponder exit fill install invoke launch launchSync perform performscript pushButton pushViewButton
    redeploy restart retryAll retryOne run safeExit safeRestart terminate trigger triggerParams type`,
  overwrite: `appendOrUpdate batchUpdate changeColumnValue changeMultipleColumnValues changeStatus close complete
    convertToRange edit editComment editContactPoint editDoNotContactList findOneAndReplace findOneAndUpdate incr
    matchPayment merge move pull rename reopen replaceText reschedule reset resolve set setCustomField
    setDescription setOutputs setPurpose setTitle setTopic setValidation switchBranch update updateCatalog
    updateCheckItem updateFile updateGroups updateMarkdown updateMembers updateNote updateProfile
    updateSearchIndex updateTask updateUsers updateViewRow upsert write`,
  add: `add addAttachment addComment addContact addLink addNewDatasource addNote addRow addSubscriber
    addTable addTask addUpdate addWorksheet append batchCreate bookAppointment clone commit copy create createAll
    createByDuration createByStartEnd createCatalog createCheckItem createComment createDirectory createFromText
    createFunction createIndex createNote createOrGet createRecord createRow createSearchIndex createStore
    createTable createVolume duplicate event insert mediaUpload page push quickAdd screen snapshot track
    trackAnonymous upload uploadFile uploadToStore`,
  prepare: `addLabel addLabels addTags markAsRead markAsUnread removeLabel removeLabels removeTags
    sendChatAction tag`,
  other: `activate addConfig addGroup addSongToQueue addToCampaign addToGroup addUser alias approve
    batchDelete cancelQuietDown cancelStepDown completedCheckItems deactivate deactive disable disapprove enable
    fetch generate hover join leave like link load lock mute nextSong open pause pinChatMessage POST previousSong
    promote pushTags quietDown rate react recover refresh register renew replicate restartTime restore
    resubscribe resume roleAdd roleRemove save scroll ship shortCircuit shorten source start startConversation
    startMusic stepDown stop stopTime submit timeout unarchive unban undoSoftDeleteMessage unlink unlock
    unpinChatMessage unsubscribe untrash userSetup volume`,
});

/** Where a name means something else, as `type/operation` or `type/resource/operation`. */
export const EXCEPTIONS: ReadonlyMap<string, Meaning> = table(
  {
    none: `dataTable/get dataTable/list dataTable/rowExists dataTable/rowNotExists evaluation/checkIfEvaluating
    evaluation/setInputs evaluation/setMetrics`,
    store: `dataTable/clear dataTable/create dataTable/delete dataTable/deleteRows dataTable/insert
    dataTable/update dataTable/upsert`,
    model: `perplexity/complete`,
    read: `trello/completedCheckItems`,
    send: `awsSns/publish ciscoWebex/message/create emelia/campaign/start googleChat/message/create
    gotify/message/create helpScout/thread/create matrix/message/create microsoftTeams/channelMessage/create
    microsoftTeams/chatMessage/create pagerDuty/incident/create pushbullet/push/create pushover/push
    redis/publish securityScorecard/invite/create sendy/campaign/create twist/comment/create
    twist/messageConversation/create twist/thread/create twitter/directMessage/create`,
    publish: `discourse/post/create discourse/post/update ghost/post/create ghost/post/update github/createComment
    github/issue/create github/pullRequest/create github/release/create github/review/create gitlab/createComment
    gitlab/issue/create gitlab/release/create googleBusinessProfile/post/create googleBusinessProfile/post/update
    googleBusinessProfile/review/reply linkedIn/post/create medium/post/create netlify/deploy/create
    reddit/create reddit/reply shopify/product/create twitter/tweet/create webflow/create
    wooCommerce/product/create wordpress/page/create wordpress/page/update wordpress/post/create
    wordpress/post/update youTube/video/update youTube/video/upload`,
    pay: `beeminder/charge/create payPal/payout/create stripe/charge/create stripe/meterEvent/create
    wise/transfer/create wise/transfer/execute`,
    execute: `homeAssistant/event/create jenkins/job/create n8n/workflow/activate`,
    overwrite: `ftp/upload git/push theHiveProject/status`,
    prepare: `asana/taskTag/add asana/taskTag/remove clickUp/taskTag/add clickUp/taskTag/remove gmail/draft/create
    gmail/label/create gmail/messageLabel/add gmail/messageLabel/remove mailchimp/memberTag/create mailchimp/memberTag/delete
    microsoftOutlook/draft/create
    microsoftOutlook/draft/update rocketchat/subscriptions/read slack/reaction/add slack/star/add`,
    other: `airtop/extraction/query airtop/extraction/scrape dropcontact/enrich lemlist/enrichLead
    lemlist/enrichPerson loneScale/enrich`,
  },
  BASE,
);

const MODEL_PROVIDERS = new Set(
  ['alibabaCloud', 'anthropic', 'googleGemini', 'minimax', 'moonshot', 'ollama', 'openAi'].map(
    (name) => LANGCHAIN + name,
  ),
);
const MODEL_PROVIDER = table({ model: 'analyze edit generate translate' });
const VECTOR_STORE = table({ read: 'load' });

const isVectorStore = (type: string): boolean => type.startsWith(LANGCHAIN) && /vectorStore/i.test(type);

const SELECTORS = new Map([
  [`${BASE}facebookGraphApi`, 'httpRequestMethod'],
  [`${BASE}filemaker`, 'action'],
]);

/** The parameter that chooses what a node of this type does. */
export function operationParameter(type: string): string {
  return SELECTORS.get(type) ?? (isVectorStore(type) ? 'mode' : 'operation');
}

export function meaningOf(type: string, resource: unknown, operation: string): Meaning | undefined {
  const family = MODEL_PROVIDERS.has(type) ? MODEL_PROVIDER : isVectorStore(type) ? VECTOR_STORE : undefined;
  return (
    EXCEPTIONS.get(`${type}/${String(resource)}/${operation}`) ??
    EXCEPTIONS.get(`${type}/${operation}`) ??
    family?.get(operation) ??
    BY_NAME.get(operation)
  );
}
