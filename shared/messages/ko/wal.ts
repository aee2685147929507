import type { Translation } from '../translation.ts';

export const wal: Translation<'wal'> = {
  cannotRead: 'WAL을 읽을 수 없습니다: {{reason}}',
  silent: '서버가 응답하지 않습니다',
  ended: '서버가 스트림을 끝냈습니다',
  lacks: '{{detail}} 해결 방법:\n{{fix}}',
  thenRestart: '-- 실행한 뒤 서버를 다시 시작하세요',
  wrongFeed: '{{product}}에는 쓸 수 없는 피드',
  useFeed: '{{product}}의 로그를 추적하려면 {{feed}} 피드를 사용하세요.',
  unsupported: '이 서버의 로그는 추적할 수 없음',
  needsPrimary:
    'wal 피드에는 프라이머리가 필요합니다. poll 또는 schedule 피드를 사용하세요.',
  isLogical: 'WAL이 행 단위로 기록됨',
  isNotLogical: 'WAL이 행 단위로 기록되지 않음',
  level: 'wal_level이 {{level}}입니다. 바꿀 수 없으면 poll 또는 schedule 피드를 사용하세요.',
  mayReplicate: '계정이 로그를 읽을 수 있음',
  mayNotReplicate: '계정이 로그를 읽을 수 없음',
  needsReplication: 'REPLICATION 속성이 필요합니다. Amazon RDS에서는 rds_replication 역할이 필요합니다.',
  commitsDoNotWait: '커밋이 Keyrow를 기다리지 않음',
  commitsWouldWait: '커밋이 Keyrow를 기다리게 됨',
  nameStandbys: 'synchronous_standby_names 때문에 Keyrow가 스탠바이로 취급됩니다. 스탠바이를 이름으로 나열하세요.',
  notLogged: '{{table}}의 변경이 기록되지 않음',
  onlyPlainTables:
    '{{table}}은(는) 뷰, 외부 테이블, UNLOGGED 테이블이거나 아직 파티션이 없습니다. poll 또는 schedule 피드를 사용하세요.',
  noIdentity: '{{table}}에 쓸 수 있는 복제 식별자가 없음',
  wouldBreakUpdates:
    '{{table}}을(를) 발행하면 애플리케이션의 UPDATE와 DELETE가 실패합니다. 지연되지 않는 기본 키, 또는 가상 컬럼이 없는 FULL 식별자가 필요합니다.',
  canPublish: '{{table}} 발행 가능',
  cannotPublish: '{{table}} 발행 불가',
  readOnly: '여기서는 PostgreSQL이 읽기 전용이므로 테이블 소유자가 발행을 만들어야 합니다.',
  needsOwner: '데이터베이스의 CREATE 권한이 있는 테이블 소유자만 발행을 만들 수 있습니다.',
  oldValuesLacking: '{{table}}의 기록된 행으로 레코드를 알 수 없음',
  costsPass:
    '로그에 {{columns}}의 이전 값이 없습니다. 캐시는 올바르게 유지되지만 수정하거나 삭제할 때마다 전체 검사를 합니다.',
  noFreeSlot: '남은 복제 슬롯이 없음',
  needsSlot:
    'Keyrow에는 슬롯과 송신 프로세스가 하나씩 필요하고, 다른 테이블을 추적하기 시작할 때 잠시 하나씩 더 필요합니다.',
  unlimited: '영구 슬롯이 로그를 무제한으로 보관할 수 있음',
  mayFillDisk:
    '엔진이 멈춘 동안 슬롯이 로그를 보관하여 서버 디스크가 가득 찰 수 있습니다. 한도를 두면 그 대신 전체 검사를 합니다.',
  slotName: '소문자, 숫자, 밑줄로 63자까지 써야 합니다',
  slotShared: '두 매핑이 같은 슬롯을 사용함',
  ownSlot: '{{mapping}}도 슬롯 {{slot}}을(를) 사용합니다. 서로 상대가 가져간 변경을 놓치게 됩니다.',
  slotIsOthers: '슬롯 {{slot}}은(는) 다른 데이터베이스나 프로그램의 것입니다. 다른 이름을 고르세요.',
  slotLost: '슬롯 {{slot}}이(가) 없거나 로그를 잃었습니다',
  changedMeanwhile: '엔진이 멈춘 동안 서버나 테이블이 바뀌었습니다',
  truncated: '{{table}}이(가) TRUNCATE되었습니다',
  rewritten: '{{table}}이(가) 다시 쓰였습니다',
  redefined: '{{table}}의 정의가 바뀌었습니다',
};
