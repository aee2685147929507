#!/bin/sh
# Usage: jars.sh kafka|debezium
# Fetches the jars that NAME.xml lists from Maven Central, once, and prints their folder.
# On Debian it installs Java and Maven if they are missing. Only tests and benchmarks need any of this.
set -eu

pom="$(dirname "$0")/$1.xml"
folder="${XDG_CACHE_HOME:-$HOME/.cache}/keyrow/jars/$1-$(cksum <"$pom" | cut -d' ' -f1)"

if ! command -v javac >/dev/null || ! command -v mvn >/dev/null; then
  if ! command -v apt-get >/dev/null; then
    echo 'Install a JDK (17 or newer) and Maven, then try again.' >&2
    exit 1
  fi
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update >&2
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends default-jdk-headless maven >&2
fi

if [ ! -d "$folder" ]; then
  # A download that breaks off must not pass for a whole one.
  MAVEN_OPTS="${MAVEN_OPTS:-} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC" mvn --batch-mode --quiet --file "$pom" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies -DoutputDirectory="$folder.partial" >&2
  mv "$folder.partial" "$folder"
fi
echo "$folder"
