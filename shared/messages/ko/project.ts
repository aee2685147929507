export const project = {
  fromEnvFile: '.env의 {{variable}}',
  quoteNotClosed: '{{path}}: {{name}} 값의 따옴표가 닫히지 않았거나 둥근 따옴표입니다.',
  valueTooLong: '{{name}} 값이 너무 깁니다.',
  nothingFound:
    'Redis, MySQL, PostgreSQL 설정을 찾지 못했습니다. Keyrow는 .env, application.yml, application.properties, Compose 파일을 읽습니다.',
  otherDatabase: '{{file}}: {{name}} 설정이 MySQL, MariaDB, PostgreSQL이 아닌 데이터베이스를 가리킵니다.',
  laravelCache: 'cache 연결',
  laravelDefault: 'default 연결',
  profile: '{{profile}} 프로필',
  throughCompose: '{{name}}:{{port}} 주소는 Compose 서비스이므로 공개된 포트로 연결합니다.',
  notPublished:
    'Compose의 {{name}} 서비스가 {{port}} 포트를 고정 포트로 공개하지 않습니다. ports에 "{{port}}:{{port}}" 항목을 추가하세요.',
  passwordInFile: '{{name}} 설정은 비밀번호를 컨테이너 안의 파일에 둡니다. 직접 입력하세요.',
  encrypted: '{{name}} 값이 암호화되어 있습니다. 직접 입력하세요.',
  unresolved: '{{name}} 값에 프로젝트 파일만으로는 채울 수 없는 자리 표시자가 있습니다. 해당 필드를 확인하세요.',
  hashKept: '{{name}} 값의 따옴표 밖에 #이 있습니다. Keyrow는 그대로 읽지만 Laravel과 dotenv는 거기서 값을 끝냅니다.',
  keptInProperties:
    '{{name}} 값이 따옴표로 싸여 있거나 공백 또는 주석으로 끝납니다. .properties 파일에서는 이것도 값의 일부입니다.',
  readAsLatin:
    '{{name}} 값은 UTF-8로 보이지만 Spring은 .properties 파일을 ISO 8859-1로 읽습니다. 해당 필드를 확인하세요.',
  tlsNotFollowed: 'Keyrow는 {{names}} 설정을 따르지 않습니다. TLS 필드를 확인하세요.',
  tlsIfOffered: 'TLS 설정이 없어, 서버가 지원하면 인증서 검증 없이 TLS를 사용합니다. 필수로 하려면 TLS를 켜세요.',
  noTls: 'TLS를 요구하는 설정이 없어 암호화하지 않습니다. 애플리케이션 코드에서 TLS를 쓴다면 TLS를 켜세요.',
};
