import type { Phrases } from './phrasebook.ts';

export const consoleAndActivity: Phrases = {
  'The mappings changed': '매핑이 바뀌었습니다',
  'Too many to list': '너무 많아 나열할 수 없습니다',
  'The chart counts them all': '차트에는 모두 집계됩니다',
  'Activity was not open': '활동 화면이 열려 있지 않았습니다',
  'Stopped early: {} runs commands faster than Keyrow can read them':
    '일찍 중지했습니다. {1}의 명령 실행 속도가 Keyrow가 읽는 속도보다 빠릅니다',
  'The subscription was cut': '구독이 끊겼습니다',
  'Keyrow follows the tables that have a mapping, and none has one':
    '매핑이 있는 테이블만 추적하는데, 매핑이 있는 테이블이 없습니다',
  "The race lab runs only on the demo's servers": '경쟁 실험은 데모 서버에서만 실행됩니다',

  '{} is no longer a master': '{1} 노드는 더 이상 마스터가 아닙니다',
  'Choose another node': '다른 노드를 선택하세요',
  'The connection was lost, and your {} with it': '연결이 끊겨 {1} 상태도 사라졌습니다',
  'Nothing was sent': '아무것도 보내지 않았습니다',
  'The console is back on database {}': '콘솔이 {1}번 데이터베이스로 돌아왔습니다',
  'Database {} cannot be selected again: {}': '{1}번 데이터베이스를 다시 선택할 수 없습니다: {2}',
  'The console history in {} was written by a newer Keyrow': '{1}의 콘솔 기록은 더 새로운 버전의 Keyrow가 작성했습니다',
  'This recipe has no step "{}"': '이 레시피에는 "{1}" 단계가 없습니다',
  'Use Pub/sub in Activity': '활동 화면의 Pub/sub을 사용하세요',
  'Use the Profiler in Activity': '활동 화면의 프로파일러를 사용하세요',
  'It would change how the server replies': '서버의 응답 방식을 바꾸는 명령입니다',
  'Keyrow looks after the connection': '연결은 Keyrow가 관리합니다',
  'The console does not run this {}': '콘솔에서는 이 {1} 명령을 실행하지 않습니다',
  'This block has its own {}': '이 블록에는 이미 {1} 명령이 있습니다',
  'Run it as separate commands': '개별 명령으로 실행하세요',
  'The console is still running a command in another window': '다른 창의 콘솔에서 아직 명령을 실행 중입니다',
  '{}: a quote is not closed, or has no space after it': '{+1}: 따옴표가 닫히지 않았거나 뒤에 공백이 없습니다',
  'Line {n}': '{1}번째 줄',
  '"{}" is not a time zone such as Europe/Paris': '"{1}": Europe/Paris 같은 시간대가 아닙니다',

  'The demo is not open': '데모가 열려 있지 않습니다',
  '{} did not start:': '{1} 프로그램이 시작되지 않았습니다:',
  'MariaDB or MySQL Server': 'MariaDB 또는 MySQL Server',
  '{} is not installed': '{+1} 프로그램이 설치되어 있지 않습니다',
  'Installing it with Homebrew; no service is started': 'Homebrew로 설치하는 중입니다. 서비스는 시작하지 않습니다',
  'Downloading its packages into {}; the system is not changed':
    '패키지를 {1}에 내려받는 중입니다. 시스템은 바뀌지 않습니다',
  'Install {}, so that {} is on the PATH': '{+2} 실행 파일이 PATH에 있도록 설치하세요: {+1}',
  'Could not get {}': '{+1} 프로그램을 받지 못했습니다',
  'KEYROW_SERVERS names {}, which has no {}': 'KEYROW_SERVERS가 가리키는 {1}에 {+2} 파일이 없습니다',
  'KEYROW_POSTGRES names {}, which has no {}': 'KEYROW_POSTGRES가 가리키는 {1}에 {+2} 파일이 없습니다',
  'Cannot find {}': '{+1} 프로그램을 찾을 수 없습니다',
  'Cannot find mariadb-install-db beside {}': '{1} 옆에서 mariadb-install-db를 찾을 수 없습니다',

  'Redis does not allow CONFIG, so key events count as unheard until both a write and a del or expire have come':
    'Redis가 CONFIG를 허용하지 않아, 쓰기와 del 또는 expire 이벤트가 모두 올 때까지는 키 이벤트를 받지 못한 것으로 봅니다',
  'Redis keeps key events to itself: notify-keyspace-events lacks {}':
    'Redis가 키 이벤트를 알리지 않습니다. notify-keyspace-events에 {1} 플래그가 없습니다',
  'The binary log says nothing of a view': '바이너리 로그에는 뷰의 변경이 기록되지 않습니다',
  'Cannot listen: {}': '수신할 수 없습니다: {+1}',
};
