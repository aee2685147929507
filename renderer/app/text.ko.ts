export const messages = {
  name: 'Keyrow',
  navigation: '화면과 매핑',
  crashed: '이 부분을 표시하지 못했습니다',
  lost: 'Keyrow가 응답하지 않습니다',
  lostAdvice: '표시된 내용이 최신이 아닐 수 있습니다. Keyrow가 종료되었다면 다시 시작한 뒤 출력되는 주소를 여세요.',
  screens: {
    overview: '개요',
    keys: '키',
    tables: '테이블',
    compare: '비교',
    sync: '동기화',
    activity: '활동',
    console: '콘솔',
    history: '변경 이력',
  },
};
