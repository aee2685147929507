export const messages = {
  list: '레시피',
  tryIt: '{{server}}에서 실행해 보기',
  after: '현재 Redis의 내용',
  failed: 'Redis가 오류로 응답했습니다.',
  code: '애플리케이션에서 사용하기',
  language: '클라이언트 라이브러리',
  ioredis: 'ioredis',
  spring: 'Spring',
  copy: '코드 복사',
  inputs: {
    key: '키',
    token: '토큰',
    lifetime: '만료 시간',
    member: '멤버',
    score: '점수',
    zset: '정렬 집합',
    field: '필드',
    value: '값',
    prefix: '키 접두사',
    visitor: '방문자',
    kind: '방문자 유형',
    timezone: '시간대',
    keep: '하루치 보관 기간',
  },
  lock: {
    name: '락',
    about:
      'SET NX PX는 락 획득과 만료 설정을 한 번에 합니다. 해제할 때 토큰을 먼저 확인하므로, 락이 만료된 소유자가 다음 소유자의 락을 풀 수 없습니다. 락은 작업 중에 만료되거나 페일오버로 사라질 수 있으니 돈이 걸린 일을 락에만 맡기지 마세요.',
  },
  once: {
    name: '중복 제거',
    about:
      '정확히 한 호출자만 키를 설정할 수 있고, 표시는 저절로 사라집니다. 두 번 전달될 수 있는 메시지나 두 번 눌릴 수 있는 버튼에 사용하세요.',
  },
  pop: {
    name: '점수와 함께 꺼내기',
    about:
      '첫 멤버를 읽은 뒤 제거하면 두 워커가 같은 작업을 가져갈 수 있습니다. ZPOPMIN은 둘을 한 번에 처리합니다. Redis 5 이전에는 MULTI/EXEC를 사용합니다.',
  },
  stamped: {
    name: '타임스탬프 쓰기',
    about:
      '타임스탬프 피드를 위해 해시 쓰기와 정렬 집합의 시각 기록을 한 번에 합니다. 시계가 뒤로 가도 타임스탬프는 증가하기만 하며, 삭제할 때도 타임스탬프를 남겨 행에 반영할 수 있습니다.',
  },
  visits: {
    name: '일별 카운터',
    about:
      '예약된 카운터 반영을 위해 방문자를 하루에 한 번씩 유형별 및 전체로 셉니다. “오늘 첫 방문” 표시는 자정에 만료됩니다. 카운터는 그날이 지난 뒤에도 남으므로 저장하는 도중에 만료되지 않습니다.',
  },
  steps: {
    acquire: { act: '획득', done: '이 토큰이 락을 획득했습니다.', declined: '락이 이미 사용 중입니다.' },
    release: {
      act: '해제',
      done: '락을 해제했습니다.',
      declined: '이 토큰의 락이 아니므로 아무것도 제거하지 않았습니다.',
    },
    claim: { act: '선점', done: '처음입니다. 작업을 수행하세요.', declined: '이미 처리했습니다. 건너뛰세요.' },
    add: { act: '멤버 추가', done: '추가했습니다.', declined: '이미 있는 멤버여서 점수만 바꿨습니다.' },
    pop: { act: 'ZPOPMIN으로 꺼내기', done: '첫 멤버를 꺼냈습니다.', declined: '집합이 비어 있습니다.' },
    popInTransaction: { act: 'MULTI/EXEC로 꺼내기', done: '첫 멤버를 꺼냈습니다.', declined: '집합이 비어 있습니다.' },
    insert: {
      act: '삽입',
      done: '값을 쓰고 시각을 기록했습니다.',
      declined: '레코드가 이미 있어 아무것도 쓰지 않았습니다.',
    },
    update: {
      act: '수정',
      done: '값을 쓰고 시각을 기록했습니다.',
      declined: '해당 레코드가 없어 아무것도 쓰지 않았습니다.',
    },
    delete: { act: '삭제', done: '제거하고 시각을 기록했습니다.', declined: '아무것도 제거하지 않았습니다.' },
    visit: { act: '방문 세기', done: '오늘 첫 방문이어서 집계했습니다.', declined: '오늘 이미 집계된 방문자입니다.' },
  },
};
