import type { Translation } from '../translation.ts';

export const sql: Translation<'sql'> = {
  itHasCharacters: '{{characters, number}}자입니다',
  itHasBytes: '{{count, number}}바이트입니다',
  outRange: '범위를 벗어납니다',
  cannotHoldThisValue: '{{name}}({{declared}}) 컬럼에 이 값을 넣을 수 없습니다: {{excess}}.',
  itSeesAndMore: '보이는 테이블: {{listed}} 등.',
  itSees: '보이는 테이블: {{listed}}.',
  seesNoTables: '보이는 테이블이 없습니다.',
  noTableAccountMayRead: '{{database}}에 이 계정이 읽을 수 있는 "{{name}}" 테이블이 없습니다. {{hint}}',
  queryMustSelectOnlyReads:
    'query는 읽기만 하는 SELECT 하나여야 하며, 따옴표와 괄호의 짝이 맞고 주석, 잠금, INTO가 없어야 합니다.',
  readOnly: '이 워크스페이스에서 {{product}}은 읽기 전용입니다.',
  accountLacksRight: '{{product}} 계정에 권한이 없습니다: {{reason}}',
  whereMustSqlExpression:
    "where는 따옴표와 괄호의 짝이 맞고 주석, 락, 세미콜론이 없는 SQL 식 하나여야 합니다. 텍스트 안의 따옴표는 ''처럼 두 번 쓰세요.",
  changesCascadeMappedTable: '{{table}}의 변경이 매핑된 테이블로 연쇄되는데, 이 계정은 그 테이블을 읽을 수 없습니다.',
  takesOnlyNumbers: '{{column}} 컬럼에는 숫자만 넣을 수 있습니다.',
  userNeedsPassword: '이 사용자에게는 비밀번호가 필요합니다',
  clientCertificate: '클라이언트 인증서',
  loginRefusedOrNeedsTls: '{{server}} 로그인이 거부되었습니다: {{problem}}(또는 계정에 {{requirement}}가 필요합니다).',
  givesNoRightDatabase:
    '{{server}}에서 {{user}} 사용자에게 "{{database}}" 데이터베이스 권한이 없거나, 그 데이터베이스가 없습니다.',
  hasNoDatabase: '{{server}}에 "{{database}}" 데이터베이스가 없습니다.',
  noAccountMachine: '{{server}}에 이 머신에서 쓸 수 있는 계정이 없습니다: {{reason}}',
  acceptsOnlyTlsConnections: '{{server}} 서버는 TLS 연결만 받습니다. tls를 켜세요.',
  refusedLogin: '{{server}} 로그인이 거부되었습니다: {{reason}}',
  needsPublicKeyPasswordLogin:
    '{{server}}에 비밀번호로 로그인하려면 서버의 공개 키가 필요한데, TLS가 없으면 그 키가 위조될 수 있습니다. tls나 ssh를 사용하거나 allowPublicKeyRetrieval: true를 설정하세요.',
  asksPasswordItself: '{{server}} 서버가 평문 비밀번호를 요구합니다. Keyrow는 인증서를 검증한 TLS로만 이를 보냅니다.',
  asksLoginMethod: '{{server}} 서버가 Keyrow에 없는 로그인 방식({{plugin}})을 요구합니다. 다른 계정을 사용하세요.',
  lockWaitBrokenOff: '{{product}}이 엔진 락 대기를 중단했습니다.',
  tooManyRows: '목록의 행이 레코드가 담을 수 있는 최대치인 100,000개를 넘습니다',
  deletingRowCascadeRows: '이 행을 삭제하면 {{other}}의 행도 연쇄 삭제되며, 이는 되돌릴 수 없습니다.',
  deleteIgnored: '트리거나 규칙 때문에 이 행이 삭제되지 않습니다.',
  idNotFitColumnExactly: 'ID가 컬럼에 정확히 들어가지 않습니다.',
  cannotHoldValueExactly: '{{name}}({{declared}}) 컬럼에 이 값을 그대로 넣을 수 없습니다. 저장될 값: {{detail}}.',
  severalRows: '{{info}} 테이블에 {{id}}에 해당하는 행이 여러 개 있습니다. 키의 컬럼은 행 하나를 식별해야 합니다.',
  wrongLogin: '{{user}}의 사용자 이름이나 비밀번호가 틀렸습니다',
  tooLargeToSend: '너무 커서 보낼 수 없습니다. {{setting}}({{bytes}}바이트) 값을 그 크기의 두 배보다 크게 올리세요.',
};
