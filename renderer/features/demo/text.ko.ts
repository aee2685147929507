export const namespace = 'demo';

export const messages = {
  try: '데모 체험하기',
  about: '레코드 50,000개 속에 불일치가 숨어 있는 작은 쇼핑몰입니다. 전용 서버에서 실행되며 나가면 사라집니다.',
  failed: '데모를 시작하지 못했습니다',
  steps: {
    finding: 'Redis와 데이터베이스를 찾는 중…',
    starting: '전용 서버를 시작하는 중…',
    filling: '쇼핑몰 데이터를 채우는 중…',
  },
  name: '데모 쇼핑몰',
  safe: '실제 데이터가 아니므로 마음껏 바꿔 보세요.',
  busy: '장바구니와 주문이 Redis에서 엔진을 기다립니다.',
  openSync: '동기화 열기',
  traffic: '트래픽',
  trafficOn: '데모 트래픽 시작',
  trafficOff: '데모 트래픽 중지',
  trafficStopped: '트래픽이 중지되었습니다: {{reason}}',
  bugs: {
    button: '버그',
    buttonOn: '버그: {{count}}개 켜짐',
    about: '각 버그는 2초마다 레코드 하나를 낡은 상태로 만듭니다. 실시간 감시는 아무 정보 없이 원인을 알아냅니다.',
    'never-invalidated': '가져오기 작업이 가격을 바꾸고 캐시는 잊습니다.',
    'evicted-before-commit': '편집자가 트랜잭션 안에서 키를 제거하고, 커밋 전에 고객이 다시 채웁니다.',
    'old-value-written-back': '느린 고객이 가격 변경 직전에 읽은 행을 캐시합니다.',
    'row-not-written': '편집자가 새 가격을 캐시한 뒤 트랜잭션이 롤백됩니다.',
    'row-deleted': '상품이 단종되었는데 키가 남습니다.',
    lineChanged: '청구서 항목 변경',
    'line-changed': '담당자가 항목을 고쳤는데 그 항목을 담은 청구서 캐시가 남습니다.',
  },
  startOver: '처음부터 다시',
  leave: '데모 나가기',
};
