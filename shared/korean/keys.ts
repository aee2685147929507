import type { Phrases } from './phrasebook.ts';

export const keys: Phrases = {
  'a string': '문자열',
  'a hash': '해시',
  'a list': '리스트',
  'a set': '집합',
  'a zset': '정렬 집합',
  'a sorted set': '정렬 집합',
  'a stream': '스트림',
  '{n} key': '키 {1}개',
  '{n} keys': '키 {1}개',

  'Cannot export {}': '{1} 키를 내보낼 수 없습니다',
  'Nothing was imported': '아무것도 가져오지 않았습니다',
  'This file has format version {}, and needs a newer Keyrow':
    '이 파일은 형식 버전이 {1}이어서 더 새로운 Keyrow가 필요합니다',
  'This is not a file of keys exported by Keyrow (a CSV export cannot be imported)':
    'Keyrow에서 내보낸 키 파일이 아닙니다(CSV는 가져올 수 없습니다)',
  'This export was edited: its first line is not as Keyrow wrote it':
    '내보낸 파일이 수정되었습니다. 첫 줄이 Keyrow가 쓴 내용과 다릅니다',
  'Line {} is not JSON: the file is damaged or was cut short':
    '{1}번째 줄이 JSON이 아닙니다. 파일이 손상되었거나 중간에 잘렸습니다',
  'Line {} is not a key ({}: {})': '{1}번째 줄이 키가 아닙니다({2}: {+3})',
  'The file is empty': '파일이 비어 있습니다',
  'The file was cut short: its closing line is missing': '파일이 중간에 잘려 마지막 줄이 없습니다',
  'That file is no longer held': '그 파일은 더 이상 보관되어 있지 않습니다',
  'Choose it again': '다시 선택하세요',
  'It has expired since the export': '내보낸 뒤에 만료되었습니다',
  'Some of its fields expire, which this server cannot do':
    '일부 필드에 만료가 있지만 이 서버는 필드 만료를 지원하지 않습니다',
  'Its entry ids are out of order': '엔트리 ID의 순서가 맞지 않습니다',
  'It exists already': '이미 있습니다',
  'It is in the file twice': '파일에 두 번 들어 있습니다',
  'The scan has not covered every key': '스캔이 모든 키를 확인하지 못했습니다',
  'This acts only on those found so far': '지금까지 찾은 키에만 적용됩니다',
  'The keys will expire on {}': '키는 {1}에 만료됩니다',
  'Undo works only until then': '그 전까지만 되돌릴 수 있습니다',
  'It no longer exists': '더 이상 존재하지 않습니다',
  'It has no expiry': '만료가 설정되어 있지 않습니다',
  'The same goes for another {}': '다른 {+1}도 마찬가지입니다',
  'Undo cannot bring it back': '되돌리기로 복원할 수 없습니다',
  "Keys under keyrow: are the sync engines' own state": 'keyrow: 아래의 키는 동기화 엔진의 상태입니다',
  'Changing them can hold an engine or restart its work':
    '바꾸면 엔진이 보류되거나 작업을 처음부터 다시 할 수 있습니다',

  'Nothing was changed': '아무것도 바꾸지 않았습니다',
  'That time has passed': '이미 지난 시각입니다',
  'Choose a later one, or delete instead': '더 나중 시각을 선택하거나, 대신 삭제하세요',
  '{} no longer exists: it expired or was deleted': '{1} 키가 만료되었거나 삭제되어 더 이상 없습니다',
  '{} is now {}, not {}': '{1} 키는 이제 {+3} 타입이 아니라 {+2} 타입입니다',
  '{} no longer has the field {}': '{1} 키에 {2} 필드가 더 이상 없습니다',
  '{} already has a field {}': '{1} 키에 {2} 필드가 이미 있습니다',
  '{} has changed': '{1}의 값이 바뀌었습니다',
  'Hash fields can expire only from Redis 7.4 and Valkey 9 on':
    '해시 필드 만료는 Redis 7.4, Valkey 9 이상에서만 지원됩니다',
  '{} already exists, as {}': '{1} 키가 {+2} 타입으로 이미 있습니다',
  'The new name is the same as the old one': '새 이름이 이전 이름과 같습니다',
  'Choose a name with the same {hash tag}': '{hash tag}가 같은 이름을 선택하세요',
  '{} is too large to move between cluster slots': '{1} 키는 너무 커서 클러스터 슬롯 사이에서 옮길 수 없습니다',
  '{} no longer exists': '{1} 키가 더 이상 없습니다',
  '{} was copied to {} but not removed': '{1} 키를 {2} 키로 복사했지만 원본은 제거하지 못했습니다',
  '{} is too large for Keyrow to tell later whether its copy has changed':
    '{1} 키는 너무 커서 나중에 복사본이 바뀌었는지 확인할 수 없습니다',
  '{w} holds a {w}': '{1} 키에 {2} 타입의 값이 있습니다',
  '{} holds a value too large to keep a copy of': '{1} 키의 값이 너무 커서 사본을 보관할 수 없습니다',
  'Delete it first to put a string there': '문자열을 쓰려면 먼저 삭제하세요',
  'Name each key once': '각 키는 한 번만 지정하세요',
  'In a cluster, keys that are set together need the same {hash tag}':
    '클러스터에서 함께 쓰는 키는 {hash tag}가 같아야 합니다',
  '{} is already a member of {}': '{1} 멤버가 {2} 키에 이미 있습니다',
  '{} is no longer a member of {}': '{1} 멤버가 {2} 키에 더 이상 없습니다',
  'Redis cannot put an entry back into a stream that is very long or has consumer groups':
    '매우 길거나 컨슈머 그룹이 있는 스트림에는 엔트리를 되돌려 넣을 수 없습니다',
  'The id must be above the last one, {}': 'ID는 마지막 ID({1})보다 커야 합니다',
  'This stream is written too often for Keyrow to know the new id beforehand':
    '이 스트림은 쓰기가 너무 잦아 새 ID를 미리 알 수 없습니다',
  '{} no longer has the entry {}': '{1} 키에 {2} 엔트리가 더 이상 없습니다',
  '{} no longer has the group {}': '{1} 키에 {2} 그룹이 더 이상 없습니다',
  '{} is no longer pending': '{1} 엔트리는 더 이상 대기 중이 아닙니다',
  '{} has been removed from the stream, so it cannot be made pending again':
    '{1} 엔트리는 스트림에서 제거되어 다시 대기 상태로 만들 수 없습니다',
  '{} does not hold a number': '{1} 키의 값이 숫자가 아닙니다',
  '{} does not hold the value that was edited': '{1} 키의 값이 편집하던 값과 다릅니다',
  '{} is too large to keep a copy of (over {} elements or {} MB)':
    '{1} 키는 너무 커서 사본을 보관할 수 없습니다(요소 {2}개 또는 {3} MB 초과)',
  "{} is of a module's type, and this account may not run RESTORE to put it back":
    '{1} 키는 모듈 타입이며, 이 계정은 복원에 필요한 RESTORE를 실행할 수 없습니다',
  'This list of keys is no longer held': '이 키 목록은 더 이상 보관되어 있지 않습니다',
  'Refresh it': '새로 고치세요',
  'Only the start of this value is shown, so it cannot be edited': '값의 앞부분만 표시되어 편집할 수 없습니다',
  'What is inside is not text': '내용이 텍스트가 아닙니다',
  'Keyrow cannot write this value back as {} and be sure that your application would read it':
    '이 값을 {1} 형식으로 다시 썼을 때 애플리케이션이 읽을 수 있다고 보장할 수 없습니다',
  'This cannot be written as {} in the types that the value has now':
    '현재 값의 타입을 유지한 채 {1} 형식으로 쓸 수 없습니다',
  'That value of {} no longer exists': '{1} 키의 해당 값이 더 이상 없습니다',
  'The step must be a number, such as 5, -1 or 0.25': '증감값은 5, -1, 0.25 같은 숫자여야 합니다',
  'A separator cannot be empty or hold digits': '구분자는 비어 있거나 숫자를 포함할 수 없습니다',
  'A score is a number, inf or -inf': '점수는 숫자, inf 또는 -inf여야 합니다',
  'That expiry is too far away': '만료 시각이 너무 멉니다',
  'That expiry is too soon': '만료 시각이 너무 가깝습니다',
  'At most 200 can be written at once': '한 번에 200개까지 쓸 수 있습니다',
  'That item of {} has moved or changed': '{1}의 해당 항목이 이동했거나 바뀌었습니다',
  'That is beyond the range of a score': '점수의 범위를 벗어났습니다',
  'An entry id looks like 1767225600000-0': '엔트리 ID는 1767225600000-0 같은 형식입니다',
};
