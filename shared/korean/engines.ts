import type { Phrases } from './phrasebook.ts';

export const engines: Phrases = {
  '{n} record': '레코드 {1}개',
  '{n} records': '레코드 {1}개',
  '{n} row': '행 {1}개',
  '{n} rows': '행 {1}개',

  'First pass': '첫 대조',
  'First drain': '첫 증분 반영',
  'Catching up': '밀린 변경 처리',
  'Run now': '지금 실행',
  'Redis restarted': 'Redis 재시작',
  'Redis was flushed': 'Redis 플러시',
  'Making up for what was parked': '격리된 항목 보정',
  'Changes came faster than they could be written': '변경이 쓰기 속도보다 빠르게 들어옴',
  'Full pass done': '전체 대조 완료',
  'Another process runs this engine': '다른 프로세스가 이 엔진을 실행 중입니다',
  'This one takes over when that ends': '그 프로세스가 끝나면 이어받습니다',
  'Start the engine first: it retries parked records as it starts':
    '엔진을 먼저 시작하세요. 시작할 때 격리된 레코드를 재시도합니다',
  'No mapping named "{}" has an engine': '"{1}" 매핑의 엔진이 없습니다',
  'There is no feed named {}': '{1} 피드는 없습니다',
  "The engine's run ended: {}": '엔진 실행이 끝났습니다: {+1}',
  'The feed ended': '피드가 끝났습니다',
  'The last changes were not written: {}': '마지막 변경을 쓰지 못했습니다: {+1}',
  'MySQL broke off the wait for the engine lock': 'MySQL이 엔진 락 대기를 중단했습니다',
  "This engine's state was saved by a newer Keyrow (format {}, and this one reads {})":
    '이 엔진의 상태는 더 새로운 버전의 Keyrow가 저장했습니다(형식 {1}, 이 버전이 읽는 형식은 {2})',
  'Please upgrade': '업그레이드하세요',

  'This engine has not run with these settings before': '이 엔진은 이 설정으로 실행된 적이 없습니다',
  'Redis restarted, failed over or is another server, and may hold older data':
    'Redis가 재시작 또는 페일오버되었거나 다른 서버여서 더 오래된 데이터가 있을 수 있습니다',
  'Redis was flushed or swapped, and may hold other data':
    'Redis가 플러시되거나 교체되어 다른 데이터가 있을 수 있습니다',
  'This mapping was last saved without draining': '이 매핑은 마지막으로 증분 방식이 아닌 방식으로 저장되었습니다',
  'Keys expired faster than the engine could note them, and may have come back in part':
    '엔진이 기록하는 속도보다 빠르게 키가 만료되었고, 일부만 다시 생겼을 수 있습니다',
  '{}: the amounts in {} may be in their rows already': '{+1}. {+2}의 값이 이미 행에 더해졌을 수 있습니다',
  'Going on would {}': '계속할 경우: {+1}',
  'Going on would {} and {}': '계속할 경우: {+1}, {+2}',
  'overwrite {n} row': '행 {1}개 덮어쓰기',
  'overwrite {n} rows': '행 {1}개 덮어쓰기',
  'delete {n} row': '행 {1}개 삭제',
  'delete {n} rows': '행 {1}개 삭제',

  'The list is full': '목록이 가득 찼습니다',
  'The first left out was {}: {}': '처음으로 빠진 항목은 {1}입니다: {+2}',
  'Redis may have lost this key and started {} again from zero, so its row was kept':
    'Redis가 이 키를 잃고 {1} 값을 0부터 다시 시작했을 수 있어 행을 그대로 두었습니다',
  'Its row was deleted, and the key came back when Redis restarted with older data':
    '행이 삭제된 뒤, Redis가 예전 데이터로 재시작하면서 키가 다시 나타났습니다',
  'Its key was removed while the engine could not hear why, so its row was kept':
    '엔진이 이유를 알 수 없는 사이에 키가 제거되어 행을 그대로 두었습니다',
  'Its key expired or was evicted before its last write was saved, so its row may be out of date':
    '마지막 쓰기를 저장하기 전에 키가 만료되거나 축출되어, 행이 최신이 아닐 수 있습니다',
  'Engine of {}': '{1} 엔진',
  'Delete rows of {} that lost their keys': '{1}에서 키가 사라진 행 삭제',
  'Its row stays locked, or the record changes under every write': '행이 계속 잠겨 있거나, 쓸 때마다 레코드가 바뀝니다',
  'Writing it fails while the servers answer, so it may be too large: {}':
    '서버는 응답하는데 쓰기가 실패하므로 너무 클 수 있습니다: {+1}',

  'An amount waits for {}, which is no longer mapped': '더 이상 매핑되지 않은 {1} 컬럼에 더할 값이 남아 있습니다',
  '{} cannot be added to {} ({}): it {}': '{1} 값을 {2}({3}) 컬럼에 더할 수 없습니다: {+4}',
  'A JSON document cannot be counted in atomically': 'JSON 문서 안에서는 원자적으로 셀 수 없습니다',
  'Use a hash': '해시를 사용하세요',
  '{} is not a number, so nothing can be added to it': '{1} 컬럼은 숫자가 아니어서 값을 더할 수 없습니다',
  'Leave it out of fields': 'fields에서 제외하세요',
  'The table has no numeric column beside its id': '테이블에 ID 외의 숫자 컬럼이 없습니다',
  'Draining needs Lua': '증분 반영에는 Lua가 필요합니다',
  'Counters can be drained': '카운터를 증분 반영할 수 있음',
  'Counters are not evicted': '카운터가 축출되지 않음',
  'Amounts that are evicted before a flush are lost': '반영 전에 축출된 값은 사라집니다',
  'Another process flushed these counters meanwhile': '그사이에 다른 프로세스가 이 카운터를 반영했습니다',
  'Mapping "{}" has no counters': '"{1}" 매핑에는 카운터가 없습니다',

  'The engine keeps one key there, under keyrow:, to notice a flush':
    '엔진은 플러시를 감지하기 위해 keyrow: 아래에 키 하나를 둡니다',
  'Redis is read-only here': '여기서는 Redis가 읽기 전용입니다',
  'MySQL is read-only here': '여기서는 MySQL이 읽기 전용입니다',
  'The workspace allows writing': '워크스페이스가 쓰기를 허용함',
  'The engine keeps keys under keyrow:': '엔진은 keyrow: 아래에 키를 둡니다',
  'A flush of Redis can be noticed': 'Redis의 플러시를 감지할 수 있음',
  'This Redis user may not run INFO, so a restart from an older snapshot would go unnoticed':
    '이 Redis 사용자는 INFO를 실행할 수 없어 오래된 스냅숏에서 재시작해도 감지하지 못합니다',
  'A restart or flush of Redis can be noticed': 'Redis의 재시작과 플러시를 감지할 수 있음',
  'The MySQL account lacks a right': 'MySQL 계정에 권한이 없습니다',
  'MySQL allows saving to {} and keeping a checkpoint': 'MySQL에서 {1} 테이블 저장과 체크포인트 보관이 가능함',
  'A delete that would cascade to {} is parked, not made': '{+1} 테이블로 연쇄될 삭제는 실행하지 않고 격리합니다',
  'Deletes stay in their table': '삭제가 다른 테이블로 연쇄되지 않음',
  'The SQL server is a replica, which may lag, so stale keys are evicted and nothing is rewritten from it':
    'SQL 서버가 지연될 수 있는 레플리카여서 낡은 키는 제거만 하고 다시 쓰지 않습니다',
  'The mapping fits its table and can be written': '매핑이 테이블과 맞고 쓸 수 있음',
  'MySQL allows saving': 'MySQL에 저장할 수 있음',
  'The {} feed can be read': '{1} 피드를 읽을 수 있음',
  'Not met: {}': '충족되지 않음: {+1}',
  'Fix: {}': '해결 방법: {+1}',
  'maxmemory-policy is {} on {}': '{2}의 maxmemory-policy가 {1}입니다',
  "The connection that holds this engine's lock was lost": '이 엔진의 락을 가진 연결이 끊겼습니다',
  'The SQL server is a replica, so its primary would not get what the engine saves':
    'SQL 서버가 레플리카여서 엔진이 저장하는 내용이 프라이머리에 전달되지 않습니다',
  'Connect to the primary': '프라이머리에 연결하세요',
  'For two primaries that copy each other, use keyrow run --force':
    '서로 복제하는 두 프라이머리라면 keyrow run --force를 사용하세요',
  'Keyspace notifications cannot be checked yet': '키스페이스 알림을 아직 확인할 수 없음',
  'A flush under another table or key template broke off, and its amounts wait in Redis':
    '다른 테이블이나 키 템플릿으로 하던 반영이 중단되어 그 값이 Redis에 남아 있습니다',
  'Put those settings back and run that engine once, or give the amounts up by deleting {}':
    '그 설정으로 되돌려 엔진을 한 번 실행하거나, {1} 키를 삭제해 그 값을 포기하세요',
  'No amounts are left from earlier settings': '이전 설정에서 남은 값이 없음',
};
