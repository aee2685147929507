import type { Translation } from '../translation.ts';

export const net: Translation<'net'> = {
  badPort: '포트는 65535 이하의 숫자여야 합니다.',
  badHost: '호스트는 이름이나 IP 주소 하나여야 합니다.',
  certificateNotSignedAuthorityTrusted:
    '인증서가 신뢰하는 인증 기관의 서명을 받지 않았습니다. tls.ca에 CA 파일을 지정하세요',
  connectionRefused: '연결이 거부되었습니다. 서버가 실행 중인지, 호스트와 포트가 맞는지 확인하세요',
  noHostName: '그런 이름의 호스트가 없습니다',
  lookupFailed: '호스트 이름을 조회하지 못했습니다. 네트워크를 확인하세요',
  notAnswerTime: '제시간에 응답하지 않았습니다. 주소와 방화벽, TLS가 필요한지를 확인하세요',
  noRouteHost: '호스트로 가는 경로가 없습니다',
  networkIsUnreachable: '네트워크에 연결할 수 없습니다',
  noSocketPath: '그 경로에 소켓이 없습니다',
  userMayNotOpenSocket: '이 사용자는 그 소켓을 열 수 없습니다',
  closedConnection: '서버가 연결을 닫았습니다. TLS나 클라이언트 인증서가 필요한지 확인하세요',
  itsCertificateHasExpired: '인증서가 만료되었습니다',
  certificateNotValidYet: '인증서가 아직 유효하지 않습니다',
  needsClientCertificate: '클라이언트 인증서가 필요합니다. tls.cert와 tls.key를 설정하세요',
  notAcceptClientCertificate: '서버가 이 클라이언트 인증서를 받지 않습니다',
  notSpeakTls: '서버가 TLS를 사용하지 않습니다',
  certificateAnotherName:
    '인증서가 다른 이름({{names}})으로 발급되었습니다. 그 이름을 사용하거나 tls.servername을 설정하세요',
  cannotConnectTo: '{{server}}에 연결할 수 없습니다: {{reason}}.',
  stoppedAnswering: '{{server}} 서버가 응답하지 않습니다.',
  connectionLost: '{{server}} 연결이 끊겼습니다.',
  sshServer: 'SSH 서버({{address}})',
  hostKeyChanged: '호스트 키가 바뀌었습니다.',
  notAllowForwarding: '포워딩을 허용하지 않습니다',
  cannotReachFrom: '{{server}}에서 {{address}}에 연결할 수 없습니다: {{reason}}.',
  sshServerAcceptsNoKey: 'SSH 서버({{address}})가 "{{username}}" 사용자의 키와 비밀번호를 모두 거부했습니다.',
};
