export const messages = {
  open: '이동…',
  label: '키, 행, 명령으로 이동',
  results: '결과',
  groups: { screens: '화면', mappings: '매핑', commands: '명령', keys: '키' },
  openKey: '{{text}} 키 열기',
  searchKeys: '키에서 {{text}} 검색',
  lookUpFailed: '레코드를 조회하지 못했습니다',
  scheme: { light: '밝은 테마 사용', dark: '어두운 테마 사용', auto: '시스템 테마 따르기' },
  hints: { move: '이동', choose: '열기', search: '목록 검색', select: '행 선택', screens: '화면' },
  keys: { ctrl: 'Ctrl', enter: 'Enter', space: 'Space' },
};
