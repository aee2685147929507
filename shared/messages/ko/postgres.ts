export const postgres = {
  wrongPassword: '{{server}}에서 로그인을 거부했습니다. 사용자 이름이나 비밀번호가 틀렸습니다.',
  needsPassword: '{{server}}에서 로그인을 거부했습니다. 이 사용자는 비밀번호가 필요합니다.',
  refusedWithoutTls: '{{server}}에서 로그인을 거부했습니다: {{reason}}. TLS 연결만 받는 서버일 수 있으니 tls를 켜세요.',
  tooOld: '이 서버는 PostgreSQL {{version}}입니다. Keyrow에는 {{oldest}} 이상이 필요합니다.',
  notText: '{{column}}에는 NUL 문자가 없는 UTF-8 텍스트만 넣을 수 있습니다.',
  sequenceBehind:
    '컬럼의 시퀀스가 이 번호를 다시 발급할 수 있는데, 이 계정은 시퀀스를 옮길 권한이 없습니다. 해결: {{fix}}',
};
