import type { Phrases } from './phrasebook.ts';

export const feeds: Phrases = {
  '# In my.cnf, then restart the server': '# my.cnf에 넣은 뒤 서버를 재시작하세요',
  '# remove: binlog-ignore-db = {}': '# 제거: binlog-ignore-db = {1}',
  'The cache stays right, at the cost of a full pass after each change':
    '캐시는 올바르게 유지되지만 변경마다 전체 대조가 필요합니다',
  'The cache stays right, at the cost of a full pass after each':
    '캐시는 올바르게 유지되지만 그때마다 전체 대조가 필요합니다',
  'The account may read the binary log': '계정이 바이너리 로그를 읽을 수 있음',
  'The account may not read the binary log': '계정이 바이너리 로그를 읽을 수 없음',
  'Changes to {} are logged': '{1}의 변경이 기록됨',
  'Changes to {} are not logged': '{1}의 변경이 기록되지 않음',
  'binlog-do-db or binlog-ignore-db leaves this database out of the log':
    'binlog-do-db 또는 binlog-ignore-db 때문에 이 데이터베이스가 로그에서 빠집니다',
  'Changes from the primary are logged': '프라이머리에서 온 변경이 기록됨',
  'Changes from the primary are not logged': '프라이머리에서 온 변경이 기록되지 않음',
  'This server is a replica, or read-only like one, and leaves what it replicates out of its own log':
    '이 서버는 레플리카이거나 레플리카처럼 읽기 전용이며, 복제한 내용을 자체 로그에 남기지 않습니다',
  'Logged rows hold the id': '기록된 행에 ID가 있음',
  'Logged rows lack the id': '기록된 행에 ID가 없음',
  'binlog_row_image is MINIMAL, which logs only the primary key':
    'binlog_row_image가 MINIMAL이어서 기본 키만 기록됩니다',
  'Transactions are logged uncompressed': '트랜잭션이 압축 없이 기록됨',
  'Transactions are logged compressed': '트랜잭션이 압축되어 기록됨',
  'Keyrow cannot read compressed transactions': 'Keyrow는 압축된 트랜잭션을 읽을 수 없습니다',
  'JSON updates are logged whole': 'JSON 수정이 전체 값으로 기록됨',
  'JSON updates are logged in part': 'JSON 수정이 일부만 기록됨',
  'Keyrow cannot read partial JSON updates': 'Keyrow는 부분 JSON 수정을 읽을 수 없습니다',
  'The binary log is on': '바이너리 로그가 켜져 있음',
  'The binary log is off': '바이너리 로그가 꺼져 있음',
  'log_bin is OFF': 'log_bin이 OFF입니다',
  'If it cannot be turned on, use the poll or schedule feed': '켤 수 없다면 poll 또는 schedule 피드를 사용하세요',
  'The binary log holds rows': '바이너리 로그가 행 단위로 기록됨',
  'The binary log holds statements': '바이너리 로그가 문장 단위로 기록됨',
  'binlog_format is {}': 'binlog_format이 {1}입니다',
  'Open connections keep the old format until they reconnect':
    '열려 있는 연결은 다시 연결할 때까지 이전 형식을 유지합니다',
  'a transaction was logged compressed': '트랜잭션이 압축되어 기록되었습니다',
  'a JSON update was logged in part': 'JSON 수정이 일부만 기록되었습니다',
  'a change was logged without its rows': '변경이 행 없이 기록되었습니다',
  'the binary log was reset': '바이너리 로그가 초기화되었습니다',
  'another SQL server took over': '다른 SQL 서버로 전환되었습니다',
  '{} was purged': '{1} 파일이 삭제되었습니다',
  '{} is shorter than it was': '{1} 파일이 전보다 짧아졌습니다',
  'it stopped answering': '서버가 응답하지 않습니다',
  'the binary log holds rows of a table that is gone or cannot be read':
    '바이너리 로그에 사라졌거나 읽을 수 없는 테이블의 행이 있습니다',
  'an event in the binary log cannot be read ({})': '바이너리 로그의 이벤트를 읽을 수 없습니다({1})',
  'the binary log cannot be read: {}': '바이너리 로그를 읽을 수 없습니다: {+1}',
  'The log names no rows for a cascade, so one from {} costs a full pass':
    '연쇄 변경은 로그에 행이 남지 않으므로 {+1}에서 연쇄 변경이 일어나면 전체 대조가 필요합니다',
  'A foreign key cascades into this table': '외래 키의 연쇄 변경이 이 테이블에 영향을 줌',
  'A parent table cannot be read': '부모 테이블을 읽을 수 없음',
  'Changes to {} cascade to the mapped table, and this account cannot read it':
    '{1}의 변경이 매핑된 테이블로 연쇄되는데, 이 계정은 그 테이블을 읽을 수 없습니다',
  'a change to {} may have cascaded': '{1}의 변경이 연쇄되었을 수 있습니다',
  'a change came without an id that is certain': 'ID가 확실하지 않은 변경이 들어왔습니다',
  'no key names the rows of {} that it holds': '어느 키가 {1} 테이블의 어느 행을 담는지 키 이름으로는 알 수 없습니다',
  'a change to {} came without the columns that lead to its records':
    '{1} 테이블의 변경에 레코드를 찾는 데 필요한 컬럼이 없습니다',
  'a change to related rows concerns very many records': '관련 행의 변경이 매우 많은 레코드에 영향을 줍니다',
  'the records of a related row could not be looked up': '관련 행이 속한 레코드를 조회하지 못했습니다',
  'Logged rows hold their join columns': '기록된 행에 조인 컬럼이 있음',
  'Logged rows of {} lack their join columns': '{1} 테이블의 기록된 행에 조인 컬럼이 없음',
  'Without an index on {}, each search by it reads the whole table':
    '{1} 컬럼에 인덱스가 없으면 이 컬럼으로 찾을 때마다 테이블 전체를 읽습니다',
  'Changes name no keys': '변경으로 키를 특정할 수 없음',
  'With rows: any, no key names its rows, so each change to them costs a full pass':
    'rows: any에서는 키 이름으로 행을 알 수 없으므로 행이 바뀔 때마다 전체 대조가 필요합니다',
  'The topic must carry the related tables too': '토픽에 관련 테이블의 변경도 실려 있어야 함',
  'The topic {w} is named after one table, so it is unlikely to carry {}':
    '{1} 토픽은 한 테이블의 이름을 땄으므로 {2} 테이블의 변경은 실려 있지 않을 가능성이 큽니다',
  'Keyrow cannot tell whether the topic {w} carries {}':
    '{1} 토픽에 {2} 테이블의 변경이 실리는지 Keyrow는 알 수 없습니다',
  'A change that it leaves out evicts nothing': '토픽에 없는 변경으로는 아무 키도 제거되지 않습니다',
  'Have the producer send all of these tables to this topic, or use the binlog feed':
    '프로듀서가 이 테이블을 모두 이 토픽으로 보내게 하거나 binlog 피드를 사용하세요',
  'Polling cannot follow these records': '폴링으로는 이 레코드를 따라갈 수 없음',
  'A poll sees only the rows that one table has now, so it would miss a related row that changes or an item that leaves a list':
    '폴링은 한 테이블에 지금 있는 행만 보므로 관련 행의 변경이나 목록에서 빠진 항목을 놓칩니다',
  'Use the binlog, kafka or schedule feed': 'binlog, kafka 또는 schedule 피드를 사용하세요',
  'a change was logged as a statement, without its rows': '변경이 행 없이 문장으로 기록되었습니다',
  '{} was truncated': '{1} 테이블이 TRUNCATE되었습니다',
  'the definition of {} changed': '{1} 테이블의 정의가 바뀌었습니다',
  'the database was dropped': '데이터베이스가 삭제되었습니다',
  'an XA transaction was committed': 'XA 트랜잭션이 커밋되었습니다',
  'MySQL has logged a commit that it does not show yet': 'MySQL이 로그에 기록한 커밋이 아직 보이지 않습니다',
  'an XA transaction that was prepared earlier was committed': '이전에 준비된 XA 트랜잭션이 커밋되었습니다',
  'The binary log cannot be followed': '바이너리 로그를 추적할 수 없습니다',
  'To fix it:': '해결 방법:',

  'Kafka at {}': 'Kafka({1})',
  '{} does not take this SASL mechanism on that port': '{+1}의 해당 포트는 이 SASL 메커니즘을 받지 않습니다',
  '{} refused the login: wrong SASL user name or password':
    '{+1} 로그인이 거부되었습니다: SASL 사용자 이름이나 비밀번호가 틀렸습니다',
  '{} gives this user no right to read the topic {}': '{+1}에서 이 사용자에게 {2} 토픽을 읽을 권한이 없습니다',
  '{} gives this user no right to read in the group {}': '{+1}에서 이 사용자에게 {2} 그룹으로 읽을 권한이 없습니다',
  '{} has no topic "{}"': '{+1}에 "{2}" 토픽이 없습니다',
  'Check its name, and that its producer has started': '이름이 맞는지, 프로듀서가 시작되었는지 확인하세요',
  '{} has the group {} in use by another mapping or program, which would take messages that this one needs':
    '{+1}의 {2} 그룹을 다른 매핑이나 프로그램이 사용 중이어서 필요한 메시지를 놓치게 됩니다',
  'Give each its own group': '각각 별도의 그룹을 지정하세요',
  'Kafka at {} is too old': 'Kafka({1}) 서버의 버전이 너무 낮습니다',
  'Keyrow needs Kafka 3.5 or newer': 'Keyrow에는 Kafka 3.5 이상이 필요합니다',
  'Kafka at {} holds zstd messages, which need Node 22.15 or newer':
    'Kafka({1})에 zstd 메시지가 있으며, 이를 읽으려면 Node 22.15 이상이 필요합니다',
  'Kafka at {} closed the connection': 'Kafka({1}) 서버가 연결을 닫았습니다',
  'Check that it is running Kafka 3.5 or newer, and whether it needs {}':
    '서버가 Kafka 3.5 이상으로 실행 중인지, {+1} 설정이 필요한지 확인하세요',
  '{} cannot be read: {}': '{+1}에서 읽을 수 없습니다: {+2}',
  'The message cannot be read: {}': '메시지를 읽을 수 없습니다: {+1}',
  'a message could not be read': '읽을 수 없는 메시지가 있었습니다',
  'it has neither rows nor a statement': '행도 문장도 없습니다',
  'it has rows and the unknown type "{}"': '행이 있지만 타입("{1}")을 알 수 없습니다',
  'its "data" is not a list': '"data"가 목록이 아닙니다',
  'it has the unknown op "{}"': 'op("{1}")를 알 수 없습니다',
  'it has the unknown type "{}"': '타입("{1}")을 알 수 없습니다',
  'its "{}" is not an object': '"{1}" 값이 객체가 아닙니다',
  'its "{}" is not text': '"{1}" 값이 텍스트가 아닙니다',
  'it looks like Avro or another schema registry format': 'Avro 등 스키마 레지스트리 형식으로 보입니다',
  "Set the producer's value.converter to org.apache.kafka.connect.json.JsonConverter":
    '프로듀서의 value.converter를 org.apache.kafka.connect.json.JsonConverter로 설정하세요',
  "it looks like Canal's protobuf": 'Canal의 protobuf 형식으로 보입니다',
  'Set canal.mq.flatMessage = true': 'canal.mq.flatMessage = true를 설정하세요',
  'If it comes from Debezium, remove the ExtractNewRecordState transform':
    'Debezium의 메시지라면 ExtractNewRecordState 변환을 제거하세요',
  'it is not a change message of Canal, Debezium or Maxwell': 'Canal, Debezium, Maxwell의 변경 메시지가 아닙니다',
  'it is not a JSON object': 'JSON 객체가 아닙니다',
  'it names no table': '테이블 이름이 없습니다',
  'the topic is gone': '토픽이 사라졌습니다',
  'the topic has new partitions': '토픽에 새 파티션이 생겼습니다',
  'It has 1 partition, so one worker reads it': '파티션이 1개여서 워커 하나가 읽습니다',
  'Up to {} workers can share its partitions': '최대 {1}개의 워커가 파티션을 나눠 읽을 수 있습니다',
  'The topic {} can be read': '{1} 토픽을 읽을 수 있음',
  'The topic {} cannot be read': '{1} 토픽을 읽을 수 없음',
  'a partition was taken up at its end': '파티션을 끝에서부터 읽기 시작했습니다',
  'The topic must carry those changes too': '토픽에 그 변경도 실려 있어야 합니다',
  '{w} partition {w} offset {w}': '{1} 파티션 {2} 오프셋 {3}',
  'partition {w} at {w}': '파티션 {1} 오프셋 {2}',
  'partition {w} at {w}, {}': '파티션 {1} 오프셋 {2}, {+3}',
  'no partition': '파티션 없음',

  'Ask its operator to add {} to {}': '운영자에게 {2}에 {1} 플래그를 추가해 달라고 요청하세요',
  '{} does not allow CONFIG': '{1} 서버가 CONFIG를 허용하지 않습니다',
  'The subscription was cut while listening': '수신 중에 구독이 끊겼습니다',
  'The Redis user needs +psubscribe and the channels {}':
    'Redis 사용자에게 +psubscribe 권한과 {1} 채널 권한이 필요합니다',
  'Cannot subscribe to key events on {}: {}': '{1}의 키 이벤트를 구독할 수 없습니다: {+2}',
  '{} became a master': '{1} 노드가 마스터가 되었습니다',
  'The subscription to {} was cut': '{1} 구독이 끊겼습니다',
  'Keyspace notifications are on': '키스페이스 알림이 켜져 있음',
  'notify-keyspace-events lacks {}, so changes would go unheard':
    'notify-keyspace-events에 {1} 플래그가 없어 변경을 놓치게 됩니다',
  'Set it in redis.conf too, or a restart loses it': '재시작해도 유지되도록 redis.conf에도 설정하세요',
  'CONFIG is forbidden, so Keyrow listened to a test key': 'CONFIG가 금지되어 있어 테스트 키의 이벤트로 확인했습니다',
  'That cannot show the flag e, for evictions': '이 방법으로는 축출 플래그 e를 확인할 수 없습니다',
  "Ask its operator, or use the provider's settings, to make notify-keyspace-events include {}":
    '운영자에게 요청하거나 서비스 제공자의 설정에서 notify-keyspace-events에 {1} 플래그를 추가하세요',
  'A test key raised no events for {}, and this Redis does not allow CONFIG':
    '테스트 키에서 {1} 이벤트가 발생하지 않았고, 이 Redis는 CONFIG를 허용하지 않습니다',
  'Notifications were missed': '놓친 알림 보정',
  'Hourly check': '매시간 점검',

  '{} is a time or a whole number': '{1} 컬럼이 시각 또는 정수임',
  '{} cannot be polled': '{1} 컬럼은 폴링할 수 없음',
  'It is {w}': '{1} 타입입니다',
  'Name a column such as updated_at, or a version that only grows':
    'updated_at이나 증가하기만 하는 버전 같은 컬럼을 지정하세요',
  '{} is indexed': '{1} 컬럼에 인덱스가 있음',
  '{} has no index': '{1} 컬럼에 인덱스가 없음',
  'Without an index that starts with the polled column, every poll reads the whole table':
    '이 컬럼으로 시작하는 인덱스가 없으면 폴링마다 테이블 전체를 읽습니다',
  'The server sets {} on each change': '서버가 변경마다 {1} 컬럼을 갱신함',
  'Only the application sets {}': '애플리케이션만 {1} 컬럼을 갱신함',
  'A change that does not raise the polled column is found only by the next full pass':
    '이 값을 올리지 않는 변경은 다음 전체 대조에서야 발견됩니다',
  'Looking for deleted rows': '삭제된 행을 찾는 중',
  'no rows yet': '아직 행 없음',
  'up to {}': '{1}까지',
  'Last run done': '마지막 실행 완료',
  'Scheduled run': '예약 실행',

  'The sorted set "{}" names this mapping\'s records': '정렬 집합 "{1}"에 이 매핑의 레코드가 기록됨',
  'There is no key "{}" yet': '아직 "{1}" 키가 없습니다',
  'Check its name': '이름을 확인하세요',
  '"{}" is a {}, not a sorted set': '"{1}" 키는 정렬 집합이 아니라 {2} 타입입니다',
  'Its latest members, such as {}, are no key, field or id of this mapping':
    '{1} 등 최근 멤버가 이 매핑의 키, 필드, ID가 아닙니다',
  'Records neither expire nor get evicted': '레코드가 만료되거나 축출되지 않음',
  'The mapping has ttl: {}': '매핑에 ttl: {1} 설정이 있습니다',
  'An entry whose record has expired or been evicted looks like a deletion, so deletes would cost rows':
    '레코드가 만료되거나 축출된 항목은 삭제처럼 보이므로 deletes를 쓰면 행을 잃게 됩니다',
  'Remove deletes from this engine': '이 엔진에서 deletes를 제거하세요',
  'The field {} of {} has an expiry': '{2} 키의 {1} 필드에 만료가 있습니다',
  '{} has an expiry': '{1} 키에 만료가 있습니다',
  'Looking for writes that came later than the overlap': '겹침 구간보다 늦게 도착한 쓰기를 찾는 중',
  '{} went at once with no new stamp, so their rows were kept':
    '{+1}가 새 타임스탬프 없이 한꺼번에 사라져 행을 유지했습니다',
  'If that was meant, reconcile with deletes allowed': '의도한 것이라면 삭제를 허용하고 맞추기를 실행하세요',
  '{} up to score {}': '{1}의 점수 {2}까지',
  'No entry yet': '아직 항목 없음',
  'Score {w}': '점수 {1}',
};
