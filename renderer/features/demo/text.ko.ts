export const namespace = 'demo';

export const messages = {
  try: '데모 체험하기',
  about: '레코드 50,000개 속에 불일치가 숨어 있는 작은 쇼핑몰입니다. 전용 서버에서 실행되며 나가면 사라집니다.',
  failed: '데모를 시작하지 못했습니다',
  steps: {
    finding: 'Redis와 MySQL을 찾는 중…',
    starting: '전용 서버를 시작하는 중…',
    filling: '쇼핑몰 데이터를 채우는 중…',
  },
  name: '데모 쇼핑몰',
  safe: '실제 데이터가 아니므로 마음껏 바꿔 보세요.',
  busy: '장바구니, 주문, 방문자는 Redis에 먼저 기록되어 엔진을 기다립니다.',
  openSync: '동기화 열기',
  traffic: '트래픽',
  trafficOn: '데모 트래픽 시작',
  trafficOff: '데모 트래픽 중지',
  trafficStopped: '트래픽이 중지되었습니다: {{reason}}',
  startOver: '처음부터 다시',
  leave: '데모 나가기',
};
