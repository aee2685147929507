import type { Translation } from '../translation.ts';

export const repair: Translation<'repair'> = {
  journalRunDamaged: '이 작업의 기록 파일이 손상되었습니다.',
  changesCannotReadUndone:
    '{{damaged}} 읽거나 되돌릴 수 없는 변경: {{otherRecorded, number}}건 중 {{recorded, number}}건.',
  changesMayMissing: '{{damaged}} 일부 변경이 빠져 있을 수 있습니다.',
  historyCannotWritten: '{{host}}에 변경 이력을 쓸 수 없습니다({{reason}})',
  makesNoChange: '{{problem}}. Keyrow는 되돌릴 수 없는 변경은 하지 않습니다.',
  headerRunCannotRead: '이 작업의 헤더를 읽을 수 없어, 어느 서버의 작업인지 알 수 없고 되돌릴 수도 없습니다.',
  noRunHistory: '변경 이력에 "{{id}}" 작업이 없습니다.',
  runRecordedNewer: '{{id}} 작업은 더 새로운 버전의 Keyrow가 기록했습니다. 열려면 Keyrow를 업데이트하세요.',
  runMade: '{{id}} 작업은 이 워크스페이스와 연결되지 않은 {{servers}}에서 실행되었습니다.',
  unreadableRun: '읽을 수 없는 작업',
  connectionReadOnlyNothing: '{{server}} 연결이 읽기 전용이어서 아무것도 바꾸지 않았습니다.',
  nothingChanged: '{{needsForce}} 아무것도 바꾸지 않았습니다. 그래도 진행하려면 --force를 사용하세요.',
  writtenBeforeCanUndoneRun: '{{reason}} 그 전에 쓴 내용은 {{run}} 작업으로 되돌릴 수 있습니다.',
  sqlServerReplica: 'SQL 서버가 레플리카여서 이 행들은 최신이 아닐 수 있고, 변경도 프라이머리에 전달되지 않습니다.',
  reconcile: '{{mapping}} 맞추기',
  noRedisRecord: 'Redis 레코드가 없습니다. 행은 삭제를 허용한 경우에만 삭제됩니다.',
  redisHoldsAmountsStill:
    'Redis에는 아직 더하지 않은 값이, {{sqlName}}에는 합계가 있어 어느 쪽으로도 복사할 수 없습니다',
  mappingDrainsCounters: '"{{name}}" 매핑은 증분 카운터입니다. {{reason}}. 반영하려면 엔진을 실행하세요.',
  redisRecord: 'Redis 레코드',
  hasNoToCopy: '복사할 대상({{source}})이 없습니다.',
  truthOverwriteCopy: '{{name}}의 기준은 {{sideNames}}인데, 이 작업은 기준을 사본으로 덮어씁니다.',
  deleteRowsLostKeys: '{{name}}에서 키가 사라진 행 삭제',
  changedSince: '그 뒤로 바뀌었거나 이미 되돌렸습니다.',
  expiredNow: '지금이면 이미 만료되었을 키입니다.',
  valueColumnAddedSince: '그 뒤에 추가된 컬럼에 값이 있습니다.',
  undo: '되돌리기: {{title}}',
  madeWithoutWayBack: '되돌릴 방법 없이 적용된 변경입니다.',
  runBrokeOffBefore: '이 변경 전에 작업이 중단되었거나, 이미 되돌렸습니다.',
  sqlTakesKeySpelled: 'SQL은 표기가 다른 키를 이 행의 것으로 봅니다',
  redisRecords: 'Redis 레코드',
  removeBecauseNoMapping:
    '{{what}} {{total}}개 중 {{removals}}개를 짝({{lacking}})이 없다는 이유로 제거하게 됩니다. 매핑이나 서버가 잘못되었을 가능성이 큽니다.',
  nothingWritten:
    '"{{mapping}}" 매핑과 "{{name}}" 매핑이 같은 Redis 레코드를 가리킬 수 있어 아무것도 쓰지 않습니다. 키 템플릿을 바꾸거나 둘 중 하나를 제거하세요.',
  nothingWrittenBecause:
    '"{{mapping}}" 매핑과 "{{name}}" 매핑이 모두 {{table}} 컬럼에 쓰므로 아무것도 쓰지 않습니다.{{column}}. ignore나 fields로 한쪽에서 제외하세요.',
  mappingNamesNoTruth:
    '"{{name}}" 매핑은 기준(truth)이 없어 비교만 합니다. Redis가 캐시이면 truth: sql, Redis에 먼저 쓰면 truth: redis로 설정하세요.',
  mappingView: '"{{name}}" 매핑의 대상인 {{table}} 뷰에는 쓸 수 없습니다.',
  mappingWhoseStorage:
    '"{{name}}" 매핑의 대상인 {{table}} 테이블은 스토리지 엔진이 트랜잭션을 지원하지 않아 쓰기를 보호할 수 없습니다. InnoDB로 변환하세요.',
  triggersRun: '트리거가 실행되며, 트리거가 한 일은 되돌릴 수 없습니다: {{fired}}.',
  deletingCascadeRows: '삭제하면 {{reached}}의 행도 연쇄 삭제되며, 이는 되돌릴 수 없습니다.',
  springIndexSetsMayHold:
    'Spring의 인덱스 집합에 {{field}} 값이 있을 수 있으며, 그 집합은 낡은 채로 남게 됩니다. 키를 제거하거나 애플리케이션에서 저장하세요.',
  springIndexSetsLie: 'Spring의 인덱스 집합이 클러스터의 다른 슬롯에 있어 키와 함께 바꿀 수 없습니다.',
  holdsRelatedRows: '관련 행을 담고 있어 애플리케이션만 쓸 수 있습니다. 부분 캐시라면 제거됩니다.',
  sqlServerReplicaMay: 'SQL 서버가 지연될 수 있는 레플리카여서 그 값으로는 다시 쓰지 않습니다.',
  rewritingLeaveBehind:
    '다시 쓰면 {{related}} 값이 낡은 채로 남습니다. 그 필드도 매핑하거나 애플리케이션에서 저장하세요.',
  cannotWrittenEncodingSpelling: '애플리케이션이 읽는 인코딩과 표기로 쓸 수 없습니다.',
  cannotHold: '{{name}}({{declared}}) 컬럼에 {{slot}} 값을 넣을 수 없습니다: {{reason}}.',
  notIdKey: '키의 ID와 다릅니다',
  isNotNull: 'NOT NULL 컬럼입니다',
  noneFieldsColumn: '컬럼에 대응하는 필드가 없어 저장할 것이 없습니다.',
  generatedNeverWritten: '{{name}} 컬럼은 생성 컬럼이어서 쓰지 않습니다',
  belowSavedTotal: '{{name}} 값이 저장된 누계보다 작습니다. 누계는 낮추지 않습니다',
  absentRedis: '{{name}} 값이 Redis에 없고, 해당 컬럼은 NULL일 수 없습니다',
  absentRedisColumn: '{{name}} 값이 Redis에 없습니다. 컬럼은 삭제를 허용한 경우에만 비웁니다',
  redisHoldsNullPlaceRecord: 'Redis에 이 레코드 대신 null이 있으며, 이를 삭제로 보지 않습니다.',
  changedSinceRead: '읽은 뒤에 바뀌었습니다.',
  anotherTransactionWritingRow: '다른 트랜잭션이 해당 행을 쓰고 있습니다.',
  rowWritten: '행은 썼지만 증분이 Redis에 반영되지 않았습니다. {{message}}',
};
