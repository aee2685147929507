import type { Phrases } from './phrasebook.ts';

export const repairs: Phrases = {
  'This preview is no longer held': '이 미리 보기는 더 이상 보관되어 있지 않습니다',
  'This preview has been applied already': '이 미리 보기는 이미 적용되었습니다',
  'Preview again': '다시 미리 보세요',
  'History cannot be written in {} ({})': '{1}에 변경 이력을 쓸 수 없습니다({2})',
  'Keyrow makes no change that it could not undo': 'Keyrow는 되돌릴 수 없는 변경은 하지 않습니다',
  'There is no run "{}" in History': '변경 이력에 "{1}" 작업이 없습니다',
  'Run {} was recorded by a newer Keyrow': '{1} 작업은 더 새로운 버전의 Keyrow가 기록했습니다',
  'Update Keyrow to open it': '열려면 Keyrow를 업데이트하세요',
  'Run {} was made on {}, which this workspace is not connected to':
    '{1} 작업은 이 워크스페이스와 연결되지 않은 {+2}에서 실행되었습니다',
  'The connection to {} is read-only, so nothing was changed': '{1} 연결이 읽기 전용이어서 아무것도 바꾸지 않았습니다',
  'To go ahead all the same, use --force': '그래도 진행하려면 --force를 사용하세요',
  'What was written before that can be undone as run {}': '그 전에 쓴 내용은 {1} 작업으로 되돌릴 수 있습니다',
  'Triggers will run, and what they do is beyond undo: {}':
    '트리거가 실행되며, 트리거가 한 일은 되돌릴 수 없습니다: {1}',
  'Deleting would cascade to rows of {}, which undo could not bring back':
    '삭제하면 {+1}의 행도 연쇄 삭제되며, 이는 되돌릴 수 없습니다',
  'Deleting this row would cascade to rows of {}, which undo could not bring back':
    '이 행을 삭제하면 {1}의 행도 연쇄 삭제되며, 이는 되돌릴 수 없습니다',
  'Has no Redis record; a row is deleted only when deletes are allowed':
    'Redis 레코드가 없습니다. 행은 삭제를 허용한 경우에만 삭제됩니다',
  'Redis holds amounts still to be added and MySQL holds totals, so neither can be copied over the other':
    'Redis에는 아직 더하지 않은 값이, MySQL에는 합계가 있어 어느 쪽으로도 복사할 수 없습니다',
  'Mapping "{}" drains counters: {}': '"{1}" 매핑은 증분 카운터입니다. {+2}',
  'Run its engine to flush them': '반영하려면 엔진을 실행하세요',
  'Has no {} to copy': '복사할 대상({+1})이 없습니다',
  'Redis record': 'Redis 레코드',
  'Redis records': 'Redis 레코드',
  row: '행',
  rows: '행',
  '{} is the truth for {}, and this would overwrite it with its copy':
    '{2}의 기준은 {1}인데, 이 작업은 기준을 사본으로 덮어씁니다',
  'It was made without a way back': '되돌릴 방법 없이 적용된 변경입니다',
  'It would have expired by now': '지금이면 이미 만료되었을 키입니다',
  'It changed since, or was already taken back': '그 뒤로 바뀌었거나 이미 되돌렸습니다',
  'The run broke off before this, or it was already taken back': '이 변경 전에 작업이 중단되었거나, 이미 되돌렸습니다',
  'It has a value in a column that was added since': '그 뒤에 추가된 컬럼에 값이 있습니다',
  'The header of this run cannot be read, so its servers are unknown and it cannot be undone':
    '이 작업의 헤더를 읽을 수 없어, 어느 서버의 작업인지 알 수 없고 되돌릴 수도 없습니다',
  'The journal of this run is damaged': '이 작업의 기록 파일이 손상되었습니다',
  'Changes that cannot be read or undone: {n} of {n}': '읽거나 되돌릴 수 없는 변경: {2}건 중 {1}건',
  'Some of its changes may be missing': '일부 변경이 빠져 있을 수 있습니다',
  'Unreadable, so it is left as it is': '읽을 수 없어 그대로 둡니다',
  'This would remove {w} of {w} {} because they have no {}, so the mapping or a server is probably wrong':
    '{+3} {2}개 중 {1}개를 짝({+4})이 없다는 이유로 제거하게 됩니다. 매핑이나 서버가 잘못되었을 가능성이 큽니다',
  'Nothing is written, because mappings "{}" and "{}" can name the same Redis record':
    '"{1}" 매핑과 "{2}" 매핑이 같은 Redis 레코드를 가리킬 수 있어 아무것도 쓰지 않습니다',
  'Change a key template, or remove one of them': '키 템플릿을 바꾸거나 둘 중 하나를 제거하세요',
  'Nothing is written, because mappings "{}" and "{}" both write {}':
    '"{1}" 매핑과 "{2}" 매핑이 모두 {3} 컬럼에 쓰므로 아무것도 쓰지 않습니다',
  'Leave it out of one with ignore or fields': 'ignore나 fields로 한쪽에서 제외하세요',
  'Mapping "{}" names no truth, so it is only compared': '"{1}" 매핑은 기준(truth)이 없어 비교만 합니다',
  'Set truth: sql if Redis is a cache, or truth: redis if Redis is written first':
    'Redis가 캐시이면 truth: sql, Redis에 먼저 쓰면 truth: redis로 설정하세요',
  'Mapping "{}" is on the view {}, which is never written': '"{1}" 매핑의 대상인 {2} 뷰에는 쓸 수 없습니다',
  'Mapping "{}" is on {}, whose storage engine has no transactions, so a write could not be guarded':
    '"{1}" 매핑의 대상인 {2} 테이블은 스토리지 엔진이 트랜잭션을 지원하지 않아 쓰기를 보호할 수 없습니다',
  'Convert it to InnoDB': 'InnoDB로 변환하세요',
  'The SQL server is a replica, which may lag, so nothing is rewritten from it':
    'SQL 서버가 지연될 수 있는 레플리카여서 그 값으로는 다시 쓰지 않습니다',
  'Cannot be written in the encoding and spelling that the application reads':
    '애플리케이션이 읽는 인코딩과 표기로 쓸 수 없습니다',
  '{} ({}) cannot hold {}: it {}': '{1}({2}) 컬럼에 {3} 값을 넣을 수 없습니다: {+4}',
  '{} ({}) cannot hold this value: {}': '{1}({2}) 컬럼에 이 값을 넣을 수 없습니다: {+3}',
  'it has {n} characters': '{1}자입니다',
  'it has {n} bytes': '{1}바이트입니다',
  'it is out of range': '범위를 벗어납니다',
  'is not the id in the key': '키의 ID와 다릅니다',
  'is NOT NULL': 'NOT NULL 컬럼입니다',
  'is not base64': 'base64가 아닙니다',
  'is not a time': '시각이 아닙니다',
  'is not a day, or the midnight of one': '날짜도, 어느 날의 자정도 아닙니다',
  'is not JSON': 'JSON이 아닙니다',
  'is not a time of day or a duration': '시각이나 기간이 아닙니다',
  'is not a number': '숫자가 아닙니다',
  '{} is not a number': '{1} 값이 숫자가 아닙니다',
  'has more than {} decimals': '소수 자릿수가 {1}자리를 넘습니다',
  'is not a whole number': '정수가 아닙니다',
  'is too large': '너무 큽니다',
  'is not UTF-8 text, as {} needs': '{1}에 필요한 UTF-8 텍스트가 아닙니다',
  "is not among the column's labels": '컬럼에 정의된 값이 아닙니다',
  'is not a list of members': '멤버 목록이 아닙니다',
  'None of its fields has a column, so there is nothing to save': '컬럼에 대응하는 필드가 없어 저장할 것이 없습니다',
  '{} is generated, so it is never written': '{1} 컬럼은 생성 컬럼이어서 쓰지 않습니다',
  '{} is below its saved total, which never goes down': '{1} 값이 저장된 누계보다 작습니다. 누계는 낮추지 않습니다',
  '{} is absent in Redis, and its column cannot be NULL': '{1} 값이 Redis에 없고, 해당 컬럼은 NULL일 수 없습니다',
  '{} is absent in Redis; a column is cleared only when deletes are allowed':
    '{1} 값이 Redis에 없습니다. 컬럼은 삭제를 허용한 경우에만 비웁니다',
  'Redis holds null in place of this record, which is not taken as a delete':
    'Redis에 이 레코드 대신 null이 있으며, 이를 삭제로 보지 않습니다',
  'It changed since it was read': '읽은 뒤에 바뀌었습니다',
  'Another transaction is writing its row': '다른 트랜잭션이 해당 행을 쓰고 있습니다',
  'Its row was written, but its amounts did not reach Redis': '행은 썼지만 증분이 Redis에 반영되지 않았습니다',
  '{} takes only numbers': '{1} 컬럼에는 숫자만 넣을 수 있습니다',
  'The id does not fit its column exactly': 'ID가 컬럼에 정확히 들어가지 않습니다',
  '{} ({}) cannot hold this value exactly: it would become {}':
    '{1}({2}) 컬럼에 이 값을 그대로 넣을 수 없습니다. 저장될 값: {3}',
  'It is too large to send: raise max_allowed_packet ({} bytes) to over twice its size':
    '너무 커서 보낼 수 없습니다. max_allowed_packet({1}바이트)을 레코드 크기의 두 배 넘게 올리세요',
  'The SQL server is a replica, so these rows may be out of date, and its primary would not get the changes':
    'SQL 서버가 레플리카여서 이 행들은 최신이 아닐 수 있고, 변경도 프라이머리에 전달되지 않습니다',
  'SQL takes a key that is spelled differently for this row': 'SQL은 표기가 다른 키를 이 행의 것으로 봅니다',
};
