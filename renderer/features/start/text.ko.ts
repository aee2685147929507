export const namespace = 'start';

export const messages = {
  name: 'Keyrow',
  tagline: 'Redis와 SQL 데이터베이스가 어긋난 곳을 찾아 안전하게 바로잡으세요.',
  new: '새 워크스페이스',
  open: 'keyrow.yaml 열기…',
  notOpened: '{{path}} 파일을 열지 못했습니다',
  edit: '연결 편집…',
  savedHere: 'Keyrow 전용 폴더에 저장됩니다.',
  savedAt: '저장 위치',
  saveElsewhere: '애플리케이션 옆에 keyrow.yaml로 저장…',
  saveHere: 'Keyrow 폴더 사용',
  recent: {
    title: '최근 워크스페이스',
    none: '열었던 워크스페이스가 여기에 표시됩니다.',
    nearby: '이 폴더에 있음',
    more: '{{name}} 더 보기',
    forget: '목록에서 지우기…',
    forgetTitle: '{{name}} 워크스페이스를 목록에서 지울까요?',
    forgetBody: '목록에서 빠지고, 저장된 비밀번호와 신뢰한 호스트도 지워집니다. 파일은 {{path}}에 그대로 남습니다.',
    forgetAct: '지우기',
  },
  import: {
    button: '연결 가져오기…',
    hint: 'Redis Insight, Another Redis Desktop Manager, Redis Desktop Manager, Racompass에서 가져옵니다',
    failed: '아무것도 가져오지 못했습니다',
    tooLarge: '연결 목록이라고 보기에는 파일이 너무 큽니다.',
    done_other: '{{tool}}에서 연결 {{count, number}}개를 가져왔습니다',
    skipped: '{{name}} 연결은 제외했습니다. {{reason}}',
    inMemory: '키링이 없어 비밀번호는 Keyrow를 종료할 때까지만 보관됩니다.',
  },
};
