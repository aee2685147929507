export const tables = {
  evictRow: '{{row}} 행을 담은 키 제거',
  rowGone: '이 행은 더 이상 {{table}} 테이블에 없습니다.',
  namesNoRow: '{{name}} 매핑의 키는 테이블의 행을 가리키지 않습니다.',
  redisIsTruth: '{{name}} 매핑의 기준은 Redis이므로 사본이 아닙니다',
  fullCache: '{{name}} 매핑은 모든 행을 담으므로 애플리케이션이 다시 불러오지 않습니다',
  sharedValue: '공유 키에 든 값 하나여서 애플리케이션이 다시 불러오지 않습니다',
  ownFields: '다른 곳에는 없을 수 있는 필드가 있습니다: {{fields}}',
  behindView: '{{name}} 매핑은 뷰나 쿼리를 읽으므로 어느 키가 이 행을 담는지 알 수 없습니다.',
  notAllSearched: '{{name}} 매핑은 키가 많아 페이지마다 모두 검색하지 않습니다. 행을 열면 모두 검색합니다.',
  tooLongToFollow: '{{name}} 매핑은 {{column}} 컬럼으로 행을 찾는데, 값이 너무 길어 따라갈 수 없습니다.',
  notSearched: '{{name}} 매핑은 검색하지 못했습니다: {{reason}}',
};
