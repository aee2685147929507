export const namespace = 'doctor';

export const messages = {
  title: '설정 점검',
  command: '설정 점검…',
  checking: '연결, 권한, 서버 설정을 점검하는 중…',
  notRun: '점검을 실행하지 못했습니다',
  again: '다시 점검',
  connections: '연결',
  allPassed: '모든 점검을 통과했습니다.',
  summary: '실패: {{failed, number}} · 경고: {{warning, number}} · 통과: {{passed, number}}',
  status: { passed: '통과', warning: '경고', failed: '실패' },
  passedChecks_other: '통과한 점검 {{count, number}}개',
  copyFix: '해결 방법 복사',
  edit: '매핑 편집…',
  flags: {
    act: '지금 설정…',
    title: '이 Redis 설정을 바꿀까요?',
    body: '기존 플래그는 그대로 두고 모든 마스터의 notify-keyspace-events에 {{flags}} 플래그를 추가합니다. 재시작 후에도 유지하려면 설정 파일에도 넣어야 합니다.',
    confirm: '플래그 추가',
  },
};
