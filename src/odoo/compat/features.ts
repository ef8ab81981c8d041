import { isAtLeast, releasesAround, type Series, type Version } from "./version.ts";

/** The first series that has each feature. */
const SINCE = {
  baseAutomation: [11, 0],
  activitySchedule: [12, 0],
  batchCreate: [12, 0],
  aggregateAliases: [12, 0],
  webSearchRead: [13, 0],
  companyContext: [13, 0],
  namedContextOnly: [13, 0],
  apiKeys: [14, 0],
  onchangeDefaults: [14, 0],
  subtypeXmlId: [14, 0],
  itemsAlwaysHaveCurrency: [14, 0],
  templateWithoutModel: [14, 0],
  groupByMany2many: [15, 0],
  getViews: [16, 0],
  computedLines: [16, 0],
  availableModels: [16, 0],
  fieldTranslations: [16, 0],
  rpcWithoutCooldown: [16, 0],
  nestedReads: [17, 0],
  anyOperator: [17, 0],
  htmlFlag: [17, 0],
  automationActions: [17, 0],
  nullsLast: [17, 0],
  customerOnlyIfBillable: [17, 0],
  hasGroupOnRecord: [17, 2],
  hasAccess: [18, 0],
  searchByDisplayName: [18, 0],
  keyExpiry: [18, 0],
  pathUrls: [18, 0],
  termsBySource: [18, 0],
  formattedReadGroup: [18, 2],
  json2: [18, 4],
  groupByPath: [19, 0],
  addressToCompany: [19, 0],
  quantValueFromProduct: [19, 0],
  saveMany: [19, 0],
  negatedPatterns: [19, 0],
  nullIsZero: [19, 0],
  negatedSearchMethods: [19, 0],
  legacyRpcDeprecated: [19, 0],
  rawContent: [19, 3],
  ownAddressChangesType: [19, 3],
  trackingInBody: [19, 3],
  keyScopes: [19, 4],
  json2Only: [21, 1],
} satisfies Record<string, Series>;

export function supports(version: Version, feature: keyof typeof SINCE): boolean {
  return isAtLeast(version.series, SINCE[feature]);
}

/** On a saas series between a stable release that lacks the feature and one that has it, the date may be off. */
export function isInDoubt(version: Version, feature: keyof typeof SINCE): boolean {
  const [previous, next] = releasesAround(version.series);
  return !isAtLeast(previous, SINCE[feature]) && isAtLeast(next, SINCE[feature]);
}
