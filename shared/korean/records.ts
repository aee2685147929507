import type { Phrases } from './phrasebook.ts';

export const records: Phrases = {
  'cannot be combined with query': 'query와 함께 쓸 수 없습니다',
  'must be list or any with layout: {w}': 'layout: {1}에서는 list 또는 any여야 합니다',
  'is required with rows: {w}': 'rows: {1}에서는 필수입니다',
  'cannot be zset-member with rows: {w}': 'rows: {1}에서는 zset-member일 수 없습니다',
  'cannot be combined with rows: count': 'rows: count와 함께 쓸 수 없습니다',
  'cannot be full with rows: any': 'rows: any에서는 full일 수 없습니다',
  'needs a document, as in layout: json': 'layout: json 같은 문서가 필요합니다',
  'describes a cache, so it takes only truth: sql': '캐시를 나타내므로 truth: sql만 쓸 수 있습니다',
  'must be a list of names, such as [BRONZE, GOLD], or pairs, such as { A: ACTIVE }':
    '[BRONZE, GOLD] 같은 이름 목록이나 { A: ACTIVE } 같은 쌍이어야 합니다',
  'must be columns with ASC or DESC, such as created_at DESC, id':
    'created_at DESC, id처럼 컬럼과 ASC 또는 DESC여야 합니다',
  'For anything else use a query': '그 밖의 경우에는 query를 쓰세요',
  'must be at most {n}, the most rows that a record may hold': '레코드가 담을 수 있는 최대 행 수인 {1} 이하여야 합니다',
  'must pair a column with one of the related table, such as { customer_id: id }':
    '{ customer_id: id }처럼 컬럼을 관련 테이블의 컬럼과 짝지어야 합니다',
  'may name "." only as its one relation, with many: true and a layout that holds a list':
    '"."은 many: true이고 목록을 담는 layout일 때 유일한 관계로만 쓸 수 있습니다',
  'must pair at least one column': '컬럼을 하나 이상 짝지어야 합니다',
  'needs orderBy, to say which rows come first': '어느 행이 먼저인지 정하는 orderBy가 필요합니다',
  'must name the link table and its join, such as { table: order_tags, join: { id: order_id } }':
    '{ table: order_tags, join: { id: order_id } }처럼 연결 테이블과 조인을 지정해야 합니다',
  'No log names the rows of a query, so its only feed is schedule':
    '쿼리의 행은 어떤 로그에도 남지 않으므로 피드는 schedule만 쓸 수 있습니다',
  'query must be one SELECT that only reads, with matching quotes and brackets and no comment, lock or INTO':
    'query는 읽기만 하는 SELECT 하나여야 하며, 따옴표와 괄호의 짝이 맞고 주석, 잠금, INTO가 없어야 합니다',
  'Its lists have more than 100,000 rows, the most that a record may hold':
    '목록의 행이 레코드가 담을 수 있는 최대치인 100,000개를 넘습니다',
  "Spring's index sets may hold {}, and would be left behind":
    'Spring의 인덱스 집합에 {1} 값이 있을 수 있으며, 그 집합은 낡은 채로 남게 됩니다',
  'Evict the key, or save it from the application': '키를 제거하거나 애플리케이션에서 저장하세요',
  "Spring's index sets lie in other slots of the cluster, so they cannot change together with the key":
    'Spring의 인덱스 집합이 클러스터의 다른 슬롯에 있어 키와 함께 바꿀 수 없습니다',
  'Holds related rows, which only the application can write': '관련 행을 담고 있어 애플리케이션만 쓸 수 있습니다',
  'In a partial cache it would be evicted': '부분 캐시라면 제거됩니다',
  'Rewriting it would leave {} behind': '다시 쓰면 {1} 값이 낡은 채로 남습니다',
  'Map that too, or have the application save it': '그 필드도 매핑하거나 애플리케이션에서 저장하세요',
  'Relations nest at most {n} deep': '관계는 최대 {1}단계까지 중첩됩니다',
  '"{}" is no column of {} or of a relation with one row': '"{1}"은(는) {2}의 컬럼도, 한 행짜리 관계의 컬럼도 아닙니다',
  'Such relations: {}': '그런 관계: {1}',
  "With rows: any, and only then, a key's varying parts are written {*}":
    '키에서 변하는 부분은 rows: any일 때, 그리고 그때만 {*}로 씁니다',
  'There is no table "{}"': '"{1}" 테이블이 없습니다',
  'An item does not hold the id of its row': '항목에 그 행의 id가 없습니다',
  'rows: any finds rows by their primary key, and {} has none':
    'rows: any는 기본 키로 행을 찾는데 {1}에는 기본 키가 없습니다',
  'values gives two values of {} the same name': 'values가 {1}의 두 값에 같은 이름을 붙였습니다',
  'Holds none of the mapped fields': '매핑된 필드가 하나도 없습니다',
  'Has no member {}': '{1} 멤버가 없습니다',
  'Holds a single value, not a list': '목록이 아니라 값 하나를 담고 있습니다',
};
