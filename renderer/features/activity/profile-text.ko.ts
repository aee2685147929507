export const namespace = 'profile';

export const messages = {
  start: '프로파일링 시작',
  stop: '중지',
  length: '프로파일링 시간',
  cost: 'MONITOR가 켜져 있는 동안 Redis는 모든 명령과 값을 Keyrow로 복사합니다. 바쁜 서버는 처리량이 절반까지 떨어질 수 있습니다.',
  running: '{{time}}까지 MONITOR 실행 · 명령 {{commands, number}}개',
  done: '{{time}}까지 {{length}} 동안 명령 {{commands, number}}개',
  on: 'MONITOR',
  idle: '각 클라이언트가 보내는 명령 보기',
  idleAdvice:
    '애플리케이션이 동작하는 동안 프로파일러를 시작하세요. 클라이언트별로 명령을 보여 주고 경쟁 상태를 찾습니다.',
  silent: '아직 명령이 없습니다',
  clients: '클라이언트',
  everyClient: '모든 클라이언트',
  count: '명령',
  mostly: '주요 명령',
  steps: '최근 명령',
  aborted: '실행되지 않음',
  unjudged: 'Unix 소켓의 클라이언트는 서로 구별할 수 없어 명령 {{count, number}}개는 검사하지 않았습니다.',
  races: {
    idle: '애플리케이션의 경쟁 상태 찾기',
    idleAdvice:
      '애플리케이션이 동작하는 동안 프로파일러를 시작하세요. 함께 실행되어야 하지만 다른 클라이언트가 끼어들 수 있는 명령을 찾습니다.',
    none: '경쟁 상태가 발견되지 않았습니다',
    noneAdvice: '프로파일러가 켜져 있는 동안 실행된 코드만 확인한 결과입니다.',
    happened: '발생함',
    happenedAdvice: '문제가 되는 순서가 서버에서 실제로 관찰되었습니다.',
    could: '발생 가능',
    couldAdvice: '보호되지 않은 순서이지만 실제 문제는 관찰되지 않았습니다. 응답 없이 명령만으로 추정한 결과입니다.',
    times_other: '{{count, number}}번 발생',
    seen_other: '{{count, number}}번 관찰',
    evidence: '근거',
    other: '다른 클라이언트',
    fix: '대안',
    lostUpdate: {
      title: '갱신 손실',
      body: '클라이언트가 숫자를 읽은 뒤 새 값을 씁니다. 그사이에 다른 클라이언트가 쓴 값은 덮어써집니다.',
    },
    peekThenPop: {
      title: '조회 후 꺼내기',
      body: '클라이언트가 첫 멤버를 조회한 뒤 하나를 제거합니다. 그사이에 다른 클라이언트가 가져가면 둘이 같은 멤버를 처리하거나 하나가 누락됩니다.',
    },
    checkThenSet: {
      title: '확인 후 설정',
      body: '클라이언트가 키가 있는지 확인한 뒤 설정합니다. 두 클라이언트가 모두 키가 없다고 보고 함께 진행할 수 있습니다.',
    },
    setThenExpire: {
      title: 'SETNX 후 EXPIRE',
      body: '키 획득과 만료 설정이 별개의 명령입니다. 그사이에 클라이언트가 죽으면 키가 영원히 남습니다.',
    },
    earlyExpire: {
      title: '키가 생기기 전의 EXPIRE',
      body: '없는 키에는 EXPIRE가 적용되지 않으므로, 뒤이어 쓴 키는 TTL 없이 남습니다.',
    },
    chatty: {
      title: '키마다 한 번씩 왕복',
      body: '같은 명령이 100번 이상 이어졌고, 간격으로 보아 매번 이전 응답을 기다렸습니다. 파이프라인 하나로 보내세요.',
    },
  },
  lab: {
    scenario: '시나리오',
    scenarios: { pop: '첫 점수 조회 후 꺼내기', count: '방문자 세기' },
    about: {
      pop: '각 워커가 정렬 집합의 최저 점수를 읽은 뒤 멤버를 꺼냅니다. 읽은 점수가 다른 멤버의 것이면 잘못된 결과입니다.',
      count: '각 워커가 수를 읽고 1을 더해 다시 씁니다. 합계에서 빠진 방문은 잘못된 결과입니다.',
    },
    workers: '워커 수',
    operations: '작업 수',
    run: '실험 실행',
    results: '결과',
    strategy: '방식',
    wrong: '잘못된 결과',
    trips: '작업당 왕복',
    speed: '초당 작업',
    strategies: { unguarded: '보호 없음', lock: '락 사용', transaction: 'MULTI/EXEC', lua: 'Lua', atomic: '단일 명령' },
    how: {
      pop: {
        unguarded: 'ZRANGE, ZPOPMIN',
        lock: 'SET NX PX, 두 명령, 해제',
        transaction: '한 트랜잭션에서 두 명령',
        lua: '한 스크립트에서 두 명령',
        atomic: 'ZPOPMIN',
      },
      count: {
        unguarded: 'HGET, HSET',
        lock: 'SET NX PX, 두 명령, 해제',
        transaction: 'WATCH 후 재시도',
        lua: '한 스크립트에서 두 명령',
        atomic: 'HINCRBY',
      },
    },
    measured:
      '방금 데모의 Redis에서 워커마다 연결을 하나씩 두고 측정했습니다. 네트워크를 거치면 왕복 비용이 훨씬 커집니다.',
    demoOnly: '경쟁 실험은 데모에서만 실행됩니다',
    demoOnlyAdvice:
      '일부러 서버에 부하를 주므로 실제 서버에서는 실행하지 않습니다. 이 워크스페이스를 닫고 “데모 체험하기”를 선택하세요.',
  },
};
